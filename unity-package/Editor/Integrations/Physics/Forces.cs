#nullable enable
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.PhysicsTools
{
    internal static class Forces
    {
        public enum ForceType { normal, explosion }

        [ToolAction(typeof(ManagePhysics), "apply_force")]
        public static SuccessResponse Apply(
            PhysicsTarget which,
            Explosion explosion,
            [ToolParameter("The force, in world space.", ShownAs = typeof(float[]))] JToken? force = null,
            [ToolParameter("The torque, in world space. In 2D it is one number.", ShownAs = typeof(float[]))] JToken? torque = null,
            [ToolParameter("Where the force acts, or the centre of an overlap.", ShownAs = typeof(float[]))] JToken? position = null,
            [ToolParameter("2D has only Force (the default) and Impulse.")] ForceMode force_mode = ForceMode.Force,
            [ToolParameter("An explosion works only in 3D.")] ForceType force_type = ForceType.normal)
        {
            (Engine engine, Component body) = which.FindBody();
            string path = Resolver.PathOf(body.gameObject);
            if (!engine.IsDynamic(body) || !body.gameObject.activeInHierarchy)
                throw new ToolException("invalid_target", $"A force would not move '{path}', because it is inactive, kinematic, static or not simulated. Change that first.");

            engine.SyncTransforms();
            if (force_type == ForceType.normal && !explosion.IsGiven)
                Push(engine, body, force, torque, position, force_mode);
            else if (force_type == ForceType.explosion && (force ?? torque ?? position) == null)
                explosion.Push(body, force_mode);
            else
                throw Refusals.Invalid("Give either force, torque and position, or force_type explosion with the explosion's arguments.");

            EditModeMotion.NoteStarted();
            return new SuccessResponse($"The force acts on '{path}' in the next physics step.{(EditorApplication.isPlaying ? "" : " In Edit mode, simulate_step runs one.")}", new { instanceID = ObjectIds.Of(body.gameObject) });
        }

        private static void Push(Engine engine, Component body, JToken? force, JToken? torque, JToken? position, ForceMode mode)
        {
            if (force == null && (torque == null || position != null))
                throw Refusals.Invalid("Give force, torque or both. position needs a force.");

            // Everything is read first, because a force cannot be taken back.
            Vector3? turn = torque == null ? (Vector3?)null : Torque(engine, torque);
            if (force != null)
                engine.AddForce(body, engine.Vector(force, nameof(force)), position == null ? (Vector3?)null : engine.Vector(position, nameof(position)), mode);
            if (turn != null)
                engine.AddTorque(body, turn.Value, mode);
        }

        private static Vector3 Torque(Engine engine, JToken torque)
        {
            if (!engine.Is2D)
                return engine.Vector(torque, nameof(torque));

            JToken given = Values.Unquoted(torque);
            Vector3 turn = Values.Vector3(given is JContainer { Count: 3 } ? given : new JArray(0, 0, given is JArray { Count: 1 } ? given[0]! : given), nameof(torque));
            return turn is { x: 0, y: 0 } ? turn : throw Values.Invalid(nameof(torque), torque, "one number in 2D");
        }

        [ToolParameterGroup]
        internal sealed class Explosion
        {
            [ToolParameter("The force at the explosion's centre.", Required = false)]
            public float? explosion_force { get; set; }

            [ToolParameter("The explosion's centre.", Required = false, ShownAs = typeof(float[]))]
            public JToken? explosion_position { get; set; }

            [ToolParameter("How far the explosion reaches. With 0, it has its full force everywhere.", Required = false)]
            public float? explosion_radius { get; set; }

            [ToolParameter("Makes the explosion act as if it were this much lower.", Required = false)]
            public float? upwards_modifier { get; set; }

            public bool IsGiven => explosion_position != null || (explosion_force ?? explosion_radius ?? upwards_modifier) != null;

            public void Push(Component body, ForceMode mode)
            {
                if (body is not Rigidbody solid)
                    throw Refusals.Invalid("2D physics has no explosions. Give a force instead.");
                if (explosion_force is not { } force || explosion_position == null || explosion_radius is not (>= 0 and float radius))
                    throw Refusals.Invalid("An explosion needs explosion_force, explosion_position, and an explosion_radius from 0 up.");
                solid.AddExplosionForce(force, Values.Vector3(explosion_position, nameof(explosion_position)), radius, upwards_modifier ?? 0, mode);
            }
        }
    }
}
