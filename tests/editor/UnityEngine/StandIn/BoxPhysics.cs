using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace StandIn
{
    /// <summary>
    /// The least physics that a ball game needs. Every collider counts as its axis-aligned bounds. A body falls, is pushed,
    /// rests on a static collider's top and enters triggers. Nothing turns, bounces, rubs or stops at a wall.
    /// </summary>
    internal static class BoxPhysics
    {
        private static HashSet<(Collider, Collider)> touching = new HashSet<(Collider, Collider)>();

        public static List<T> Active<T>() where T : Component => Objects.All.OfType<T>()
            .Where(each => Scenes.Of(each) is { IsLoaded: true, Kind: not SceneKind.Preview } && each.gameObject.activeInHierarchy && each is not Collider { enabled: false }).ToList();

        /// <summary>The manual's order is FixedUpdate, the physics step, the trigger messages, and then WaitForFixedUpdate.</summary>
        public static void FixedStep()
        {
            if (!PhysicsManager.Current.WaitsForScript)
                Step(Time.fixedDeltaTime);
        }

        public static void Step(float seconds)
        {
            List<Rigidbody> bodies = Active<Rigidbody>();
            List<Collider> colliders = bodies.Count == 0 ? new List<Collider>() : Active<Collider>();
            foreach (Rigidbody body in bodies.Where(body => !body.isKinematic))
            {
                Vector3 move = body.Accelerate(seconds) * seconds;
                body.transform.position += move;
                if (colliders.Find(each => each.gameObject == body.gameObject && !each.isTrigger) is { } own)
                    Land(body, own, move, colliders);
            }

            var before = touching;
            touching = new HashSet<(Collider, Collider)>(
                from trigger in colliders
                where trigger.isTrigger
                from other in colliders
                where !other.isTrigger && (HasBody(trigger) || HasBody(other)) && MayMeet(trigger, other) && Overlap(BoundsOf(trigger), BoundsOf(other))
                select (trigger, other));
            foreach ((Collider trigger, Collider other) in touching.Except(before).Where(_ => Lifecycle.IsOn).ToList())
            {
                SendEnter(trigger, other);
                SendEnter(other, trigger);
            }
        }

        public static void Reset()
        {
            touching.Clear();
            Objects.All.OfType<Rigidbody>().ToList().ForEach(body => body.Sleep());
        }

        /// <summary>Unity's plane is 10 units wide. Other meshes have no geometry here, and count as the unit cube.</summary>
        public static Bounds BoundsOf(Collider collider)
        {
            (Vector3 center, Vector3 size) = collider switch
            {
                BoxCollider box => (box.center, box.size),
                SphereCollider sphere => (sphere.center, Vector3.one * (2 * sphere.radius)),
                CapsuleCollider capsule => (capsule.center, new Vector3(2 * capsule.radius, capsule.height, 2 * capsule.radius)),
                MeshCollider { sharedMesh: { name: "Plane" } } => (Vector3.zero, new Vector3(10, 0, 10)),
                _ => (Vector3.zero, Vector3.one),
            };
            return new Bounds(collider.transform.TransformPoint(center), Vector3.Scale(size, collider.transform.lossyScale));
        }

        public static bool Overlap(Bounds one, Bounds other) =>
            one.min.x <= other.max.x && other.min.x <= one.max.x && one.min.y <= other.max.y && other.min.y <= one.max.y && one.min.z <= other.max.z && other.min.z <= one.max.z;

        private static bool HasBody(Collider collider) => collider.GetComponent<Rigidbody>() != null;

        private static bool MayMeet(Collider one, Collider other) => one.gameObject != other.gameObject && !PhysicsManager.Current.Ignores(one.gameObject.layer, other.gameObject.layer);

        private static void Land(Rigidbody body, Collider own, Vector3 move, List<Collider> colliders)
        {
            foreach (Collider ground in colliders.Where(each => move.y < 0 && !each.isTrigger && !HasBody(each) && MayMeet(own, each)))
            {
                (Bounds swept, Bounds below) = (BoundsOf(own), BoundsOf(ground));
                float depth = below.max.y - swept.min.y;
                swept.Encapsulate(swept.center - move);
                if (depth > 0 && depth <= swept.extents.y - move.y && Overlap(swept, below))
                {
                    body.transform.position += Vector3.up * depth;
                    body.Speed = new Vector3(body.Speed.x, 0, body.Speed.z);
                }
            }
        }

        /// <summary>As the manual says, a disabled script gets this message too.</summary>
        private static void SendEnter(Collider receiver, Collider other)
        {
            foreach (MonoBehaviour script in receiver ? receiver.GetComponents<MonoBehaviour>() : Array.Empty<MonoBehaviour>())
            {
                MethodInfo? method = script.GetType().GetMethod("OnTriggerEnter", BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);
                Scripts.Run(() => method?.Invoke(script, method.GetParameters().Length == 0 ? null : new object[] { other }));
            }
        }
    }
}
