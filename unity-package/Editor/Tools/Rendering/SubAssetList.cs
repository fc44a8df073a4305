#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityMcpNative.Tools
{
    /// <summary>
    /// A serialized list of objects that are stored in their owner's file, such as a profile's effects or a renderer's features.
    /// Items are moved and never written again, because an item whose script is missing reads as null and would be lost.
    /// </summary>
    internal sealed class SubAssetList
    {
        private readonly Object owner;
        private readonly string field;
        private readonly string? idField;

        /// <param name="idField">A second list that holds each item's file id, from which the owner repairs broken references.</param>
        public SubAssetList(Object owner, string field, string? idField = null) => (this.owner, this.field, this.idField) = (owner, field, idField);

        /// <summary>An item whose script is missing is null.</summary>
        public List<Object?> Items
        {
            get
            {
                using var serialized = new SerializedObject(owner);
                SerializedProperty list = Find(serialized, field);
                return Enumerable.Range(0, list.arraySize).Select(index => list.GetArrayElementAtIndex(index).objectReferenceValue).Select(item => item == null ? null : item).ToList();
            }
        }

        public Object Add(Type type, string name, HideFlags flags, Transaction transaction)
        {
            ScriptableObject item = ScriptableObject.CreateInstance(type);
            (item.name, item.hideFlags) = (name, flags);
            transaction.Created(item);
            if (EditorUtility.IsPersistent(owner))
                AssetDatabase.AddObjectToAsset(item, owner);

            Change(transaction, list =>
            {
                list.arraySize++;
                if (list.name == field)
                    list.GetArrayElementAtIndex(list.arraySize - 1).objectReferenceValue = item;
            });
            return item;
        }

        public void RemoveAt(int index, Transaction transaction)
        {
            Object? item = Items[index];
            Change(transaction, list =>
            {
                if (list.name == field)
                    list.GetArrayElementAtIndex(index).objectReferenceValue = null;
                list.DeleteArrayElementAtIndex(index);
            });

            // The item is destroyed last, so that an undo brings it back before the list refers to it again.
            if (item != null && Stores(item) && !Items.Contains(item))
                transaction.Destroy(item);
        }

        /// <param name="order">Every present index once, in the new order.</param>
        public void Reorder(IReadOnlyList<int> order, Transaction transaction) => Change(transaction, list =>
        {
            List<int> waiting = Enumerable.Range(0, order.Count).ToList();
            for (int index = 0; index < order.Count; index++)
            {
                list.MoveArrayElement(index + waiting.IndexOf(order[index]), index);
                waiting.Remove(order[index]);
            }
        });

        /// <summary>Returns false for an item that lives in another file, which a script may have put into the list.</summary>
        public bool Stores(Object item) => AssetDatabase.GetAssetPath(item) == AssetDatabase.GetAssetPath(owner);

        private static SerializedProperty Find(SerializedObject serialized, string name) => serialized.FindProperty(name)
            ?? throw new ToolException("unsupported", $"This version of {serialized.targetObject.GetType().Name} has no field {name}. Make the change in its Inspector.");

        /// <summary>Applies the edit to the items, and to their ids if the owner keeps those.</summary>
        private void Change(Transaction transaction, Action<SerializedProperty> edit)
        {
            transaction.Record(owner);
            using var serialized = new SerializedObject(owner);
            SerializedProperty items = Find(serialized, field);
            int countBefore = items.arraySize;
            edit(items);
            if (idField != null)
            {
                SerializedProperty ids = Find(serialized, idField);

                // A script that added items may have left the ids out, and then none of them can be trusted.
                if (ids.arraySize != countBefore)
                {
                    ids.arraySize = 0;
                    ids.arraySize = countBefore;
                }

                edit(ids);
                for (int index = 0; index < items.arraySize; index++)
                {
                    Object? item = items.GetArrayElementAtIndex(index).objectReferenceValue;
                    if (item != null && AssetDatabase.TryGetGUIDAndLocalFileIdentifier(item, out string _, out long id))
                        ids.GetArrayElementAtIndex(index).longValue = id;
                }
            }

            serialized.ApplyModifiedProperties();
        }
    }
}
