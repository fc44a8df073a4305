#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace UnityMcpNative.PhysicsTools
{
    internal sealed class Engine2D : Engine
    {
        public override string Dimension => "2d";
        public override string Package => "com.unity.modules.physics2d";
#if HAS_PHYSICS_2D
        public override bool IsInstalled => true;
#else
        public override bool IsInstalled => false;
#endif
        public override string SettingsPath => "ProjectSettings/Physics2DSettings.asset";

        public override string[] SettingNames { get; } =
        {
            "gravity", "queriesHitTriggers", "autoSyncTransforms", "velocityIterations", "positionIterations", "queriesStartInColliders", "callbacksOnDisable",
        };

        public override string[] BodyProperties { get; } = { "gravityScale", "bodyType", "simulated" };
        public override Type BodyType => typeof(Rigidbody2D);
        public override Type ColliderType => typeof(Collider2D);
        public override Type JointType => typeof(Joint2D);

        public override IReadOnlyDictionary<string, Type> JointTypes { get; } = new Dictionary<string, Type>
        {
            ["fixed"] = typeof(FixedJoint2D),
            ["hinge"] = typeof(HingeJoint2D),
            ["spring"] = typeof(SpringJoint2D),
            ["distance"] = typeof(DistanceJoint2D),
            ["friction"] = typeof(FrictionJoint2D),
            ["relative"] = typeof(RelativeJoint2D),
            ["slider"] = typeof(SliderJoint2D),
            ["target"] = typeof(TargetJoint2D),
            ["wheel"] = typeof(WheelJoint2D),
        };

        public override StepMode SimulationMode
        {
            get => (StepMode)Physics2D.simulationMode;
            set => Physics2D.simulationMode = (SimulationMode2D)value;
        }

        private static PhysicsScene2D Scene => Hierarchy.PrefabRoot is { } root ? root.scene.GetPhysicsScene2D() : Physics2D.defaultPhysicsScene;

        public override void SyncTransforms() => Physics2D.SyncTransforms();

        public override bool Collides(int layer, int other) => !Physics2D.GetIgnoreLayerCollision(layer, other);

        public override void SetCollides(int layer, int other, bool collides) => Physics2D.IgnoreLayerCollision(layer, other, !collides);

        public override Hit? Raycast(Sweep sweep) => ToHit(Scene.Raycast(sweep.Origin, sweep.Direction, sweep.Distance, ToFilter(sweep)));

        public override IEnumerable<Hit> RaycastAll(Sweep sweep) =>
            AllResults<RaycastHit2D>(hits => Scene.Raycast(sweep.Origin, sweep.Direction, sweep.Distance, ToFilter(sweep), hits)).Select(ToHit).OfType<Hit>();

        public override Hit? Shapecast(Shape shape, Sweep sweep) => ToHit(shape.Kind switch
        {
            ShapeKind.box => Scene.BoxCast(sweep.Origin, shape.Size, shape.Angle, sweep.Direction, sweep.Distance, ToFilter(sweep)),
            ShapeKind.capsule => Scene.CapsuleCast(sweep.Origin, shape.Size, shape.Direction2D, shape.Angle, sweep.Direction, sweep.Distance, ToFilter(sweep)),
            _ => Scene.CircleCast(sweep.Origin, shape.Radius, sweep.Direction, sweep.Distance, ToFilter(sweep)),
        });

        public override IEnumerable<Component> Overlap(Shape shape, Vector3 position, QueryFilter filter) => AllResults<Collider2D>(found => shape.Kind switch
        {
            ShapeKind.box => Scene.OverlapBox(position, shape.Size, shape.Angle, ToFilter(filter), found),
            ShapeKind.capsule => Scene.OverlapCapsule(position, shape.Size, shape.Direction2D, shape.Angle, ToFilter(filter), found),
            _ => Scene.OverlapCircle(position, shape.Radius, ToFilter(filter), found),
        });

        public override void Simulate(float seconds)
        {
            if (!Scene.Simulate(seconds))
                throw Refusals.ByUnity("run the 2D simulation");
        }

        public override bool IsDynamic(Component body) => body is Rigidbody2D { bodyType: RigidbodyType2D.Dynamic, simulated: true };

        public override bool IsSleeping(Component body) => ((Rigidbody2D)body).IsSleeping();

        public override void Stop(Component body)
        {
            // Putting a body to sleep clears its velocities and forces.
            ((Rigidbody2D)body).Sleep();
            ((Rigidbody2D)body).WakeUp();
        }

        public override void AddForce(Component body, Vector3 force, Vector3? position, ForceMode mode)
        {
            if (position is { } point)
                ((Rigidbody2D)body).AddForceAtPosition(force, point, To2D(mode));
            else
                ((Rigidbody2D)body).AddForce(force, To2D(mode));
        }

        public override void AddTorque(Component body, Vector3 torque, ForceMode mode) => ((Rigidbody2D)body).AddTorque(torque.z, To2D(mode));

        protected override bool IsInPhysicsScene(GameObject gameObject) => gameObject.scene.GetPhysicsScene2D().Equals(Scene);

        private static ForceMode2D To2D(ForceMode mode) => mode switch
        {
            ForceMode.Force => ForceMode2D.Force,
            ForceMode.Impulse => ForceMode2D.Impulse,
            _ => throw Refusals.Invalid($"2D physics has no force_mode {mode}. Use Force or Impulse."),
        };

        private static ContactFilter2D ToFilter(QueryFilter filter) => new ContactFilter2D
        {
            useLayerMask = true,
            layerMask = filter.Layers,
            useTriggers = filter.Triggers == QueryTriggerInteraction.UseGlobal ? Physics2D.queriesHitTriggers : filter.Triggers == QueryTriggerInteraction.Collide,
        };

        private static Hit? ToHit(RaycastHit2D hit) =>
            hit.collider == null ? null : new Hit(hit.collider, new Vector3(hit.point.x, hit.point.y, 0), new Vector3(hit.normal.x, hit.normal.y, 0), hit.distance);
    }
}
