using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace StandIn
{
    /// <summary>A place in a SerializedObject's data. As in Unity, a list has one child, Array, which holds size and the items.</summary>
    internal sealed class PropertyNode
    {
        private readonly SerializedObject owner;
        private readonly PropertyNode? parent;
        private readonly Role role;
        private readonly FieldInfo? field;
        private readonly int position;

        public PropertyNode(SerializedObject owner) => (this.owner, Type) = (owner, owner.targetObject.GetType());

        private PropertyNode(PropertyNode parent, Role role, Type type, FieldInfo? field, int position) =>
            (owner, this.parent, this.role, Type, this.field, this.position) = (parent.owner, parent, role, type, field, position);

        private enum Role { Root, Field, Array, Size, Item }

        public Type Type { get; }
        public int Depth => parent is null ? -1 : parent.Depth + (role == Role.Array ? 0 : 1);
        public bool IsFixedBuffer => role == Role.Field && field!.IsDefined(typeof(FixedBufferAttribute));
        public Type? ElementType => Serializer.ElementTypeOf(Type);

        public string Name => role switch
        {
            Role.Field => field!.Name,
            Role.Array => "Array",
            Role.Size => "size",
            Role.Item => "data",
            _ => "Base",
        };

        public string Path => parent is null ? "" : (parent.parent is null ? "" : parent.Path + ".") + (role == Role.Item ? $"data[{position}]" : Name);

        public SerializedPropertyType Kind =>
            role == Role.Size ? (parent!.parent!.IsFixedBuffer ? SerializedPropertyType.FixedBufferSize : SerializedPropertyType.ArraySize)
            : role == Role.Root || ElementType != null ? SerializedPropertyType.Generic
            : Serializer.IsManagedReference(field!) ? SerializedPropertyType.ManagedReference
            : KindOf(Type);

        public JToken Value
        {
            get => role switch
            {
                Role.Field => parent!.Fields[field!.Name],
                Role.Array => parent!.Value,
                Role.Size => ((JArray)parent!.Value).Count,
                Role.Item => parent!.Value is JArray items && position < items.Count ? items[position] : null,
                _ => owner.Data,
            } ?? throw new ObjectDisposedException($"SerializedProperty {Path} has disappeared!");
            set
            {
                if (role == Role.Size)
                    parent!.Resize((int)value);
                else
                    Value.Replace(value);
                owner.hasModifiedProperties = true;
            }
        }

        /// <summary>The type and data of a managed reference that is not null.</summary>
        public JToken? Referent => owner.Data[Serializer.ReferencesKey]?[Value["rid"]!.ToString()];

        private JToken Fields => Kind == SerializedPropertyType.ManagedReference ? Referent!["data"]! : Value;

        public PropertyNode? Child(int index)
        {
            if (role == Role.Array)
            {
                return index == 0 ? new PropertyNode(this, Role.Size, typeof(int), field, 0)
                    : index <= ((JArray)Value).Count ? new PropertyNode(this, Role.Item, ElementType!, field, index - 1)
                    : null;
            }

            if (ElementType != null)
                return index == 0 ? new PropertyNode(this, Role.Array, Type, field, 0) : null;

            Type? holder = Kind switch
            {
                SerializedPropertyType.ManagedReference => Referent is { } found ? Serializer.TypeNamed((string)found["type"]!) : null,
                SerializedPropertyType.ObjectReference => null,
                _ => Value is JObject { Count: > 0 } ? Type : null,
            };
            if (holder is null || Serializer.FieldsOf(holder).ElementAtOrDefault(index) is not { } child)
                return null;
            return new PropertyNode(this, Role.Field, child.GetCustomAttribute<FixedBufferAttribute>()?.ElementType.MakeArrayType() ?? child.FieldType, child, index);
        }

        public PropertyNode? Next(bool enterChildren) =>
            (enterChildren ? Child(0) : null) ?? parent?.Child(position + (role == Role.Item ? 2 : 1)) ?? parent?.Next(false);

        public PropertyNode? Find(string path) => path.Split('.').Aggregate((PropertyNode?)this, (node, step) => node?.Step(step));

        /// <summary>A list grows by copies of its last item.</summary>
        public void Resize(int size)
        {
            var items = (JArray)Value;
            while (items.Count > Math.Max(size, 0))
                items.RemoveAt(items.Count - 1);
            while (items.Count < size)
                items.Add(items.Last?.DeepClone() ?? (Serializer.IsManagedReference(field!) ? new JObject { ["rid"] = Serializer.NullRid } : Serializer.DefaultOf(ElementType!)));
            owner.hasModifiedProperties = true;
        }

        public void RemoveAt(int index)
        {
            ((JArray)Value).RemoveAt(index);
            owner.hasModifiedProperties = true;
        }

        private static SerializedPropertyType KindOf(Type type) => Type.GetTypeCode(type) switch
        {
            _ when type.IsEnum => SerializedPropertyType.Enum,
            TypeCode.Boolean => SerializedPropertyType.Boolean,
            TypeCode.Char => SerializedPropertyType.Character,
            TypeCode.String => SerializedPropertyType.String,
            TypeCode.Single or TypeCode.Double => SerializedPropertyType.Float,
            not TypeCode.Object => SerializedPropertyType.Integer,
            _ when typeof(Object).IsAssignableFrom(type) => SerializedPropertyType.ObjectReference,
            _ when type == typeof(Color32) => SerializedPropertyType.Color,
            _ when type.Namespace == "UnityEngine" && Enum.TryParse(type.Name.Split('`')[0], out SerializedPropertyType named) => named,
            _ => SerializedPropertyType.Generic,
        };

        private PropertyNode? Step(string step)
        {
            if (role == Role.Array && step.StartsWith("data[", StringComparison.Ordinal))
                return int.TryParse(step[5..^1], NumberStyles.None, CultureInfo.InvariantCulture, out int index) ? Child(index + 1) : null;
            return Children().FirstOrDefault(child => child.Name == step);
        }

        private IEnumerable<PropertyNode> Children()
        {
            for (int index = 0; Child(index) is { } child; index++)
                yield return child;
        }
    }
}
