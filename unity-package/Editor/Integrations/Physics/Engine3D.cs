#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace UnityMcpNative.PhysicsTools
{
    internal sealed class Engine3D : Engine
    {
        public override string Dimension => "3d";
        public override string Package => "com.unity.modules.physics";
#if HAS_PHYSICS_3D
        public override bool IsInstalled => true;
#else
        public override bool IsInstalled => false;
#endif
        public override string SettingsPath => "ProjectSettings/DynamicsManager.asset";

        public override string[] SettingNames { get; } =
        {
            "gravity", "queriesHitTriggers", "autoSyncTransforms", "defaultContactOffset", "sleepThreshold", "defaultSolverIterations",
            "defaultSolverVelocityIterations", "bounceThreshold", "defaultMaxAngularSpeed", "queriesHitBackfaces",
        };

        public override string[] BodyProperties { get; } = { "useGravity", "isKinematic" };
        public override Type BodyType => typeof(Rigidbody);
        public override Type ColliderType => typeof(Collider);
        public override Type JointType => typeof(Joint);

        public override IReadOnlyDictionary<string, Type> JointTypes { get; } = new Dictionary<string, Type>
        {
            ["fixed"] = typeof(FixedJoint),
            ["hinge"] = typeof(HingeJoint),
            ["spring"] = typeof(SpringJoint),
            ["character"] = typeof(CharacterJoint),
            ["configurable"] = typeof(ConfigurableJoint),
        };

        public override StepMode SimulationMode
        {
#if UNITY_2022_2_OR_NEWER
            get => (StepMode)Physics.simulationMode;
            set => Physics.simulationMode = (SimulationMode)value;
#else
            get => Physics.autoSimulation ? StepMode.FixedUpdate : StepMode.Script;
            set => Physics.autoSimulation = value != StepMode.Script;
#endif
        }

        private static PhysicsScene Scene => Hierarchy.PrefabRoot is { } root ? root.scene.GetPhysicsScene() : Physics.defaultPhysicsScene;

        public override void SyncTransforms() => Physics.SyncTransforms();

        public override bool Collides(int layer, int other) => !Physics.GetIgnoreLayerCollision(layer, other);

        public override void SetCollides(int layer, int other, bool collides) => Physics.IgnoreLayerCollision(layer, other, !collides);

        public override Hit? Raycast(Sweep sweep) =>
            Scene.Raycast(sweep.Origin, sweep.Direction, out RaycastHit hit, sweep.Distance, sweep.Layers, sweep.Triggers) ? ToHit(hit) : null;

        public override IEnumerable<Hit> RaycastAll(Sweep sweep) =>
            AllResults<RaycastHit>(hits => Scene.Raycast(sweep.Origin, sweep.Direction, hits, sweep.Distance, sweep.Layers, sweep.Triggers)).Select(ToHit);

        public override Hit? Shapecast(Shape shape, Sweep sweep)
        {
            RaycastHit hit;
            (Vector3 first, Vector3 second) = shape.CapsuleEnds(sweep.Origin);
            bool hasHit = shape.Kind switch
            {
                ShapeKind.box => Scene.BoxCast(sweep.Origin, shape.Size, sweep.Direction, out hit, Quaternion.identity, sweep.Distance, sweep.Layers, sweep.Triggers),
                ShapeKind.capsule => Scene.CapsuleCast(first, second, shape.Radius, sweep.Direction, out hit, sweep.Distance, sweep.Layers, sweep.Triggers),
                _ => Scene.SphereCast(sweep.Origin, shape.Radius, sweep.Direction, out hit, sweep.Distance, sweep.Layers, sweep.Triggers),
            };
            return hasHit ? ToHit(hit) : null;
        }

        public override IEnumerable<Component> Overlap(Shape shape, Vector3 position, QueryFilter filter)
        {
            (Vector3 first, Vector3 second) = shape.CapsuleEnds(position);
            return AllResults<Collider>(found => shape.Kind switch
            {
                ShapeKind.box => Scene.OverlapBox(position, shape.Size, found, Quaternion.identity, filter.Layers, filter.Triggers),
                ShapeKind.capsule => Scene.OverlapCapsule(first, second, shape.Radius, found, filter.Layers, filter.Triggers),
                _ => Scene.OverlapSphere(position, shape.Radius, found, filter.Layers, filter.Triggers),
            });
        }

        public override void Simulate(float seconds) => Scene.Simulate(seconds);

        public override bool IsDynamic(Component body) => !((Rigidbody)body).isKinematic;

        public override bool IsSleeping(Component body) => ((Rigidbody)body).IsSleeping();

        public override void Stop(Component body)
        {
            // Putting a body to sleep clears its velocities and forces.
            ((Rigidbody)body).Sleep();
            ((Rigidbody)body).WakeUp();
        }

        public override void AddForce(Component body, Vector3 force, Vector3? position, ForceMode mode)
        {
            if (position is { } point)
                ((Rigidbody)body).AddForceAtPosition(force, point, mode);
            else
                ((Rigidbody)body).AddForce(force, mode);
        }

        public override void AddTorque(Component body, Vector3 torque, ForceMode mode) => ((Rigidbody)body).AddTorque(torque, mode);

        protected override bool IsInPhysicsScene(GameObject gameObject) => gameObject.scene.GetPhysicsScene().Equals(Scene);

        private static Hit ToHit(RaycastHit hit) => new Hit(hit.collider, hit.point, hit.normal, hit.distance);
    }
}
