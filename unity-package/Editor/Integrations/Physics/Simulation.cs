#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityMcpNative.PhysicsTools
{
    /// <summary>Steps the physics on request. In Edit mode, Undo puts back everything that moved.</summary>
    internal static class Simulation
    {
        private const int MaxSteps = 100;
        private const int MaxShownBodies = 50;

        [ToolAction(typeof(ManagePhysics), "simulate_step")]
        public static SuccessResponse Step(
            [ToolParameter("How many steps to simulate, from 1 (the default) to 100.")] int steps = 1,
            [ToolParameter("The seconds in each step, at most 1. The default is the fixed timestep.")] float? step_size = null,
            [ToolParameter("For simulate_step it narrows only the reply, and every body moves.")] string? target = null,
            SearchMethod? search_method = null,
            string? dimension = null)
        {
            if (steps is < 1 or > MaxSteps || step_size is <= 0 or > 1)
                throw Refusals.Invalid($"steps must be from 1 to {MaxSteps}, and step_size above 0 and at most 1. For a longer time, call again.");

            (Engine engine, Component? watched) = target == null ? (Engine.Named(dimension), null) : PhysicsTarget.BodyOf(Resolver.GameObject(target, search_method?.ToString()), dimension);
            List<Component> bodies = engine.Active(engine.BodyType);
            if (watched != null && !bodies.Contains(watched))
                throw new ToolException("invalid_target", $"'{Resolver.PathOf(watched.gameObject)}' is inactive or in another physics scene, so the simulation would not move it.");

            float seconds = step_size ?? Time.fixedDeltaTime;
            SuccessResponse Reply()
            {
                // In Play mode, a script's collision callback may have destroyed a body.
                List<Component> shown = bodies.FindAll(body => body != null && (watched is null || body == watched));
                return new SuccessResponse($"Simulated {steps} steps of {engine.Dimension} physics.{(shown.Count > MaxShownBodies ? " Only the fastest bodies are listed." : "")}", new
                {
                    steps_executed = steps,
                    step_size = seconds,
                    total = shown.Count,
                    rigidbodies = shown.OrderByDescending(Bodies.SpeedOf).Take(MaxShownBodies).Select(body => Bodies.State(engine, body)).ToList(),
                });
            }

            if (EditorApplication.isPlaying && Hierarchy.PrefabRoot == null)
            {
                Run(engine, steps, seconds);
                return Reply();
            }

            if (!engine.Is2D && engine.Active(typeof(ArticulationBody)).FirstOrDefault() is { } articulation)
                throw new ToolException("unsupported", $"Undo could not put the joints of the ArticulationBody '{Resolver.PathOf(articulation.gameObject)}' back. Deactivate it, or simulate in Play mode.");

            return Transaction.Run("Simulate physics", transaction =>
            {
                RecordMoves(bodies, transaction, () => WithUnbreakableJoints(engine, transaction, () => Run(engine, steps, seconds)));
                return Reply();
            });
        }

        private static void Run(Engine engine, int steps, float seconds)
        {
            Object settings = StoredProperties.Settings(engine.SettingsPath);
            (StepMode mode, bool wasDirty) = (engine.SimulationMode, EditorUtility.IsDirty(settings));
            EditModeMotion.NoteStarted();
            try
            {
                engine.SimulationMode = StepMode.Script;
                engine.SyncTransforms();
                for (int step = 0; step < steps; step++)
                    engine.Simulate(seconds);
            }
            finally
            {
                engine.SimulationMode = mode;
                if (!wasDirty)
                    EditorUtility.ClearDirty(settings);
            }
        }

        /// <summary>Only a transform that moves becomes part of the undo step, and marks its scene as changed.</summary>
        private static void RecordMoves(List<Component> bodies, Transaction transaction, Action simulate)
        {
            var poses = bodies.ConvertAll(body => (body.transform, body.transform.localPosition, body.transform.localRotation));
            foreach (Component body in bodies)
                Undo.RecordObject(body.transform, transaction.UndoName);

            simulate();
            foreach (var (transform, position, rotation) in poses)
            {
                if (transform != null && !(transform.localPosition.Equals(position) && transform.localRotation.Equals(rotation)))
                    transaction.Touch(transform);
            }
        }

        /// <summary>Unity destroys a joint that breaks, and Undo could not bring it back.</summary>
        private static void WithUnbreakableJoints(Engine engine, Transaction transaction, Action simulate)
        {
            var breakable = engine.Active(engine.JointType).Select(joint => (Joint: joint, Limits: LimitsOf(joint)))
                .Where(each => float.IsFinite(each.Limits.Force) || float.IsFinite(each.Limits.Torque)).ToList();
            if (breakable.Count > 0)
                transaction.Note("Joints do not break in Edit mode.");
            try
            {
                breakable.ForEach(each => SetLimits(each.Joint, (float.PositiveInfinity, float.PositiveInfinity)));
                simulate();
            }
            finally
            {
                breakable.FindAll(each => each.Joint != null).ForEach(each => SetLimits(each.Joint, each.Limits));
            }
        }

        private static (float Force, float Torque) LimitsOf(Component joint) =>
            joint is Joint2D flat ? (flat.breakForce, flat.breakTorque) : (((Joint)joint).breakForce, ((Joint)joint).breakTorque);

        private static void SetLimits(Component joint, (float Force, float Torque) limits)
        {
            if (joint is Joint2D flat)
                (flat.breakForce, flat.breakTorque) = limits;
            if (joint is Joint solid)
                (solid.breakForce, solid.breakTorque) = limits;
        }
    }
}
