#nullable enable
using System.Text.RegularExpressions;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Changes a GameObject's parent, position, rotation and scale.</summary>
    internal static class GameObjectPlacement
    {
        /// <summary>Unity cannot derive a direction from a shorter vector.</summary>
        private const float MinLength = 1e-5f;

        private static readonly Regex PointInText = new Regex(@"^\s*(\{.*\}|[\[(]?\s*[-+.\d][-+.\deE]*([\s,]+[-+.\d][-+.\deE]*){2}\s*[\])]?)\s*$", RegexOptions.Singleline);

        public enum Direction { left, right, up, down, forward, back, front, backward, behind }

        /// <summary>No name means the top level of a scene. In an open prefab it means the root, because a prefab can have only one.</summary>
        public static Transform? ParentNamed(string? name, GameObject? child = null)
        {
            if (!string.IsNullOrEmpty(name))
                return Resolver.GameObject(name!).transform;
            return Hierarchy.PrefabRoot is { } root && (child == null || child.scene == root.scene) ? root.transform : null;
        }

        public static GameObject CreateEmpty(string name, Transform? parent, Transaction transaction)
        {
            var made = new GameObject(name);
            PlaceNew(made, parent);
            transaction.Created(made);
            return made;
        }

        /// <summary>Places a new object as the Editor's Create menu does. Call this before the object is registered with Undo.</summary>
        public static void PlaceNew(GameObject made, Transform? parent)
        {
            if (parent == null)
                return;

            if (parent is RectTransform)
                made.AddComponent<RectTransform>();
            made.transform.SetParent(parent, worldPositionStays: false);
            made.layer = parent.gameObject.layer;
        }

        /// <summary>Unity would show a dialog, or log an error and do nothing.</summary>
        public static void RefuseInsideInstance(GameObject gameObject, string done)
        {
            if (PrefabUtility.IsPartOfPrefabInstance(gameObject) && !PrefabUtility.IsOutermostPrefabInstanceRoot(gameObject))
                throw new ToolException("part_of_prefab", $"'{Resolver.PathOf(gameObject)}' is inside a prefab instance, so it cannot be {done}. Change the prefab itself with manage_prefabs.");
        }

        /// <summary>The object stays where it is in the world, as when it is dragged in the Hierarchy window.</summary>
        public static void SetParent(GameObject gameObject, Transform? parent, Transaction transaction)
        {
            Transform transform = gameObject.transform;
            if (transform.parent == parent)
                return;

            Refusals.RequireNotPrefabRoot(gameObject, "given a parent");
            RefuseInsideInstance(gameObject, "given another parent");
            if (parent != null && parent.IsChildOf(transform))
                throw Refusals.Invalid($"'{Resolver.PathOf(gameObject)}' cannot go under itself or one of its own children. Give another parent.");

            // An id can also name an object in the scenes behind an open prefab.
            if (parent != null && Hierarchy.PrefabRoot is { } root && (gameObject.scene == root.scene) != (parent.gameObject.scene == root.scene))
                throw Refusals.Invalid($"Nothing can move between a scene and {Hierarchy.Place}. Give a parent in the same scene or prefab as the object, or close the prefab first.");

            // The object is marked before the move, because the move may take it out of its scene.
            transaction.Touch(transform);
            Undo.SetTransformParent(transform, parent, transaction.UndoName);
            if (transform.parent != parent)
                throw Refusals.ByUnity($"change the parent of '{Resolver.PathOf(gameObject)}'");
        }

        public static void SetLocalPose(GameObject gameObject, LocalPose pose, Transaction transaction)
        {
            if (!pose.HasPose)
                return;

            Transform transform = gameObject.transform;
            transaction.Record(transform);
            if (pose.position != null)
                transform.localPosition = Values.Vector3(pose.position, nameof(pose.position));
            if (pose.rotation != null)
                transform.localEulerAngles = Values.Vector3(pose.rotation, nameof(pose.rotation));
            if (pose.scale != null)
                transform.localScale = Values.Vector3(pose.scale, nameof(pose.scale));
        }

        public static void MoveTo(GameObject gameObject, Vector3 worldPoint, Transaction transaction)
        {
            if (!float.IsFinite(worldPoint.x + worldPoint.y + worldPoint.z))
                throw Refusals.Invalid("That position is too far away for Unity to hold. Give a smaller offset or distance.");
            transaction.Record(gameObject.transform);
            gameObject.transform.position = worldPoint;
        }

        [ToolAction(typeof(ManageGameObject), "move_relative", Undoable = true)]
        public static SuccessResponse MoveRelative(
            GameObjectTarget which,
            JToken? offset = null,
            [ToolParameter("The object to start moving from.", Listed = false)] string? reference_object = null,
            [ToolParameter("Use it instead of offset.", Listed = false)] Direction? direction = null,
            [ToolParameter("How far, by default 1.", Listed = false)] float? distance = null,
            [ToolParameter("False uses reference_object's axes.", Listed = false)] bool world_space = true)
        {
            GameObject moved = which.FindWithoutRenaming("move_relative");
            if ((direction == null) == (offset == null) || (offset != null && distance != null))
                throw Refusals.Invalid("move_relative needs either direction, with an optional distance, or offset.");

            Transform reference = (reference_object is { } name ? Resolver.GameObject(name) : moved).transform;
            Vector3 step = direction is { } way ? Axis(way) * (distance ?? 1) : Values.Vector3(offset!, nameof(offset));
            return Transaction.Run($"Move {Resolver.Shortened(moved.name)}", transaction =>
            {
                MoveTo(moved, reference.position + (world_space ? step : reference.rotation * step), transaction);
                return new SuccessResponse($"Moved '{Resolver.PathOf(moved)}'.", new
                {
                    movedObject = Resolver.Shortened(moved.name),
                    referenceObject = Resolver.Shortened(reference.name),
                    newPosition = GameObjectRecord.Rounded(moved.transform.position),
                    direction = direction?.ToString(),
                    distance = step.magnitude,
                    gameObject = GameObjectRecord.Of(moved),
                });
            });
        }

        [ToolAction(typeof(ManageGameObject), "look_at", Undoable = true)]
        public static SuccessResponse LookAt(
            GameObjectTarget which,
            [ToolParameter("A GameObject, or a world point \"x,y,z\".", ShownAs = typeof(string))] JToken look_at_target,
            [ToolParameter("The up vector. The default is [0,1,0].", ShownAs = typeof(double[]), Listed = false)] JToken? look_at_up = null)
        {
            GameObject turned = which.FindWithoutRenaming("look_at");
            Vector3 point = PointOf(look_at_target);
            Vector3 up = look_at_up is { } given ? Values.Vector3(given, nameof(look_at_up)) : Vector3.up;
            if ((point - turned.transform.position).magnitude <= MinLength)
                throw Refusals.Invalid($"'{Resolver.PathOf(turned)}' is at that very point, so there is no direction to look in. Give another look_at_target.");
            if (up.magnitude <= MinLength)
                throw Refusals.Invalid("look_at_up has no direction. Give a vector such as [0, 1, 0].");

            return Transaction.Run($"Aim {Resolver.Shortened(turned.name)}", transaction =>
            {
                transaction.Record(turned.transform);
                turned.transform.LookAt(point, up);
                return new SuccessResponse($"Aimed '{Resolver.PathOf(turned)}'.", new
                {
                    name = Resolver.Shortened(turned.name),
                    instanceID = ObjectIds.Of(turned),
                    rotation = GameObjectRecord.Rounded(turned.transform.eulerAngles),
                    lookAtPosition = GameObjectRecord.Rounded(point),
                });
            });
        }

        private static Vector3 PointOf(JToken target) =>
            target is JValue plain && ParamCoercion.CoerceString(plain) is { } text && !PointInText.IsMatch(text)
                ? Resolver.GameObject(text).transform.position
                : Values.Vector3(target, "look_at_target");

        private static Vector3 Axis(Direction direction) => direction switch
        {
            Direction.left => Vector3.left,
            Direction.right => Vector3.right,
            Direction.up => Vector3.up,
            Direction.down => Vector3.down,
            Direction.forward or Direction.front => Vector3.forward,
            _ => Vector3.back,
        };
    }
}
