#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityMcpNative
{
    /// <summary>Finds out what a C# setter does, by comparing serialized data before and after it.</summary>
    internal static class SavedData
    {
        /// <summary>Runs the setter, and returns whether it changed anything that Unity saves. Undo can revert such a change.</summary>
        /// <param name="isScript">A script's setter may also write to other objects, so the <see cref="NearbyObjects"/> are watched too.</param>
        public static bool IsChangedBy(Action set, PropertyTarget owner, bool isScript, string path)
        {
            List<Object> referred = isScript ? SceneReferences(owner) : new List<Object>();
            List<Object> watched = isScript ? NearbyObjects.Of(owner.Object) : new List<Object> { owner.Object };
            if (!isScript && owner.Object is Component component)
                watched.Add(component.gameObject);

            List<SerializedObject> copies = watched.ConvertAll(each => new SerializedObject(each));
            try
            {
                if (isScript)
                    RecordOthers(watched, owner);
                set();
                Undo.FlushUndoRecordObjects();

                List<Object> changed = watched.Where((each, index) => each == null || Differs(copies[index], each)).ToList();
                foreach (Object each in changed.Where(each => each != null))
                    owner.Transaction.Touch(each);
                if (isScript && owner.Object != null)
                    RefuseLostCopies(owner, SceneReferences(owner).Except(referred), path);
                return changed.Count > 0;
            }
            finally
            {
                copies.ForEach(copy => copy.Dispose());
            }
        }

        /// <summary>
        /// For an object on another GameObject, only the changes are recorded, so that an undo does not reset
        /// values that the setter left alone.
        /// </summary>
        private static void RecordOthers(List<Object> watched, PropertyTarget owner)
        {
            GameObject? home = Hierarchy.GameObjectOf(owner.Object);
            ILookup<bool, Object> byIsBeside = watched.Where(each => each != owner.Object).ToLookup(each => home != null && Hierarchy.GameObjectOf(each) == home);

            // These calls come first, because each one ends any recording that RecordObject has begun.
            foreach (Object beside in byIsBeside[true])
                Undo.RegisterCompleteObjectUndo(beside, owner.Transaction.UndoName);
            foreach (Object distant in byIsBeside[false])
                Undo.RecordObject(distant, owner.Transaction.UndoName);
        }

        /// <summary>
        /// Refuses a setter that creates an object which would be lost. For example, TextMesh Pro stores faceColor in a new
        /// material. A scene saves such an object, but a prefab does not.
        /// </summary>
        private static void RefuseLostCopies(PropertyTarget owner, IEnumerable<Object> newlyReferred, string path)
        {
            bool isInFile = EditorUtility.IsPersistent(owner.Object) || owner.IsInPrefab;
            if (isInFile && newlyReferred.FirstOrDefault(each => each is Material or Mesh) is { } copy)
            {
                throw new ToolException("invalid_reference", $"Setting '{path}' makes a new {copy.GetType().Name}, which a prefab or an asset would lose when it is saved. "
                    + "Create an asset with that value, and refer to it instead.");
            }
        }

        private static List<Object> SceneReferences(PropertyTarget owner)
        {
            var found = new List<Object>();
            using var serialized = new SerializedObject(owner.Object);
            SerializedProperty field = serialized.GetIterator();
            for (bool exists = field.Next(true); exists; exists = field.Next(false))
            {
                if (field.propertyType == SerializedPropertyType.ObjectReference && !owner.IsBookkeeping(field.name) && field.objectReferenceValue is { } referred
                    && referred != null && !EditorUtility.IsPersistent(referred))
                {
                    found.Add(referred);
                }
            }

            return found;
        }

        /// <summary>
        /// DataEquals compares raw data, even between two serialized objects. Unity's model importer uses it
        /// that way to compare avatars.
        /// </summary>
        private static bool Differs(SerializedObject before, Object target)
        {
            using var after = new SerializedObject(target);
            (SerializedProperty old, SerializedProperty now) = (before.GetIterator(), after.GetIterator());
            bool isScript = !Members.IsNative(target.GetType());
            var visited = new HashSet<long>();

            // A [SerializeReference] field holds only an id, so the data that it stands for is compared on its own.
            for (bool enter = true; ; enter = isScript && MayHoldClasses(now, visited))
            {
                bool exists = now.Next(enter);
                if (exists != old.Next(enter))
                    return true;
                if (!exists)
                    return false;
                if (!SerializedProperty.DataEquals(old, now))
                    return true;
            }
        }

        public static bool MayHoldClasses(SerializedProperty property, HashSet<long> visited) => property.propertyType switch
        {
            SerializedPropertyType.ManagedReference => visited.Add(property.managedReferenceId),
            SerializedPropertyType.Generic => !property.isArray || property.name == "Array"
                || (property.arraySize > 0 && property.GetArrayElementAtIndex(0).propertyType is SerializedPropertyType.Generic or SerializedPropertyType.ManagedReference),
            _ => false,
        };
    }
}
