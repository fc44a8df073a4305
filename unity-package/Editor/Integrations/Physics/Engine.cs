#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.PhysicsTools
{
    /// <summary>The values are those of Unity's two enums, of which the 3D one exists only from 2022.2.</summary>
    internal enum StepMode { FixedUpdate, Update, Script }

    /// <summary>
    /// Hides the differences between Unity's 3D and 2D physics. A 2D vector is a Vector3 whose z is 0. Unity gives Editor
    /// assemblies every engine module, even one that the project has switched off, so both engines always compile.
    /// </summary>
    internal abstract class Engine
    {
        public static readonly Engine ThreeD = new Engine3D();
        public static readonly Engine TwoD = new Engine2D();

        public static IEnumerable<Engine> Installed => Both.Where(engine => engine.IsInstalled);

        public abstract string Dimension { get; }
        public abstract string Package { get; }
        public abstract bool IsInstalled { get; }
        public abstract string SettingsPath { get; }
        public abstract string[] SettingNames { get; }
        public abstract string[] BodyProperties { get; }
        public abstract Type BodyType { get; }
        public abstract Type ColliderType { get; }
        public abstract Type JointType { get; }
        public abstract IReadOnlyDictionary<string, Type> JointTypes { get; }
        public abstract StepMode SimulationMode { get; set; }

        public bool Is2D => this == TwoD;

        private static Engine[] Both => new[] { ThreeD, TwoD };

        /// <summary>Without a name, this is the 3D engine, unless the project has only the 2D one.</summary>
        public static Engine Named(string? dimension)
        {
            if (dimension == null)
                return Installed.First();

            return Array.Find(Both, each => each.Dimension.Equals(dimension, StringComparison.OrdinalIgnoreCase))?.RequireInstalled()
                ?? throw Refusals.Invalid($"dimension is 3d or 2d, not '{Resolver.Shortened(dimension)}'.");
        }

        public Engine RequireInstalled() => IsInstalled
            ? this
            : throw Refusals.PackageMissing(Package, $"This project has switched {Dimension} physics off.");

        /// <summary>In 2D, a third number is accepted and dropped, so that a transform's position can be passed on.</summary>
        public Vector3 Vector(JToken value, string argument)
        {
            if (!Is2D)
                return Values.Vector3(value, argument);

            Vector2 flat = Values.Unquoted(value) is JContainer { Count: 3 } ? (Vector2)Values.Vector3(value, argument) : Values.To<Vector2>(value, argument);
            return new Vector3(flat.x, flat.y, 0);
        }

        public JToken Show(Vector3 vector) => Numbers.AsList(Is2D ? Values.Show((Vector2)vector)! : Values.Show(vector)!);

        /// <summary>Returns the active components in the physics scene, including those that the Hierarchy window hides.</summary>
        public List<Component> Active(Type type) => Resources.FindObjectsOfTypeAll(type).Cast<Component>()
            .Where(each => each.gameObject.scene.IsValid() && each.gameObject.activeInHierarchy && IsInPhysicsScene(each.gameObject)).ToList();

        /// <summary>By default, Unity tells physics about a changed transform only at the next step.</summary>
        public abstract void SyncTransforms();

        public abstract bool Collides(int layer, int other);

        public abstract void SetCollides(int layer, int other, bool collides);

        public abstract Hit? Raycast(Sweep sweep);

        public abstract IEnumerable<Hit> RaycastAll(Sweep sweep);

        public abstract Hit? Shapecast(Shape shape, Sweep sweep);

        public abstract IEnumerable<Component> Overlap(Shape shape, Vector3 position, QueryFilter filter);

        /// <summary>The simulation mode must be <see cref="StepMode.Script"/>.</summary>
        public abstract void Simulate(float seconds);

        /// <summary>Returns true if forces move the body.</summary>
        public abstract bool IsDynamic(Component body);

        public abstract bool IsSleeping(Component body);

        /// <summary>Removes a dynamic body's velocities, and the forces that wait for the next step.</summary>
        public abstract void Stop(Component body);

        public abstract void AddForce(Component body, Vector3 force, Vector3? position, ForceMode mode);

        /// <summary>A 2D body turns only about z.</summary>
        public abstract void AddTorque(Component body, Vector3 torque, ForceMode mode);

        /// <summary>Runs a query with ever larger buffers, because Unity drops the results that do not fit.</summary>
        protected static IEnumerable<T> AllResults<T>(Func<T[], int> query)
        {
            for (var results = new T[64]; ; results = new T[results.Length * 8])
            {
                int count = query(results);
                if (count < results.Length)
                    return results.Take(count);
            }
        }

        /// <summary>Queries and steps use the open prefab's own physics scene, or else the default one.</summary>
        protected abstract bool IsInPhysicsScene(GameObject gameObject);
    }
}
