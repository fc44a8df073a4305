using System;
using System.Globalization;
using System.Linq;
using Newtonsoft.Json.Linq;
using StandIn;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    /// <summary>An iterator. As in Unity, the accessor of another type logs an error and does not throw.</summary>
    public class SerializedProperty
    {
        private PropertyNode? current;

        internal SerializedProperty(SerializedObject owner, PropertyNode? node) => (serializedObject, current) = (owner, node);

        public SerializedObject serializedObject { get; }
        public string name => Node.Name;
        public string propertyPath => Node.Path;
        public int depth => Node.Depth;
        public SerializedPropertyType propertyType => Node.Kind;
        public bool hasChildren => isArray || Node.Child(0) != null;
        public bool isArray => (Node.ElementType != null && !isFixedBuffer) || propertyType == SerializedPropertyType.String;
        public bool isFixedBuffer => Node.IsFixedBuffer;
        public bool prefabOverride => PrefabUtility.ChangesOf(serializedObject.targetObject, propertyPath).Count > 0;
        public bool isDefaultOverride => PrefabUtility.ChangesOf(serializedObject.targetObject, propertyPath).Exists(PrefabUtility.IsDefaultOverride);
        public int fixedBufferSize => ((JArray)Node.Value).Count;
        public int arraySize { get => Node.Value is JArray items ? items.Count : stringValue.Length; set => Node.Resize(value); }

        public string type => propertyType switch
        {
            SerializedPropertyType.ObjectReference => $"PPtr<{(serializedObject.targetObject is MonoBehaviour or ScriptableObject ? "$" : "")}{Node.Type.Name}>",
            SerializedPropertyType.Enum => "Enum",
            _ => Type.GetTypeCode(Node.Type) switch
            {
                TypeCode.Object => Node.ElementType is null ? Node.Type.Name : "vector",
                TypeCode.Boolean => "bool",
                TypeCode.Single => "float",
                TypeCode.Int16 => "short",
                TypeCode.UInt16 => "ushort",
                TypeCode.Int32 => "int",
                TypeCode.UInt32 => "uint",
                TypeCode.Int64 => "long",
                TypeCode.UInt64 => "ulong",
                _ => Node.Type.Name.ToLowerInvariant(),
            },
        };

        public int intValue { get => unchecked((int)longValue); set => longValue = value; }
        public float floatValue { get => (float)doubleValue; set => doubleValue = value; }
        public bool boolValue { get => Get<bool>(); set => Set(value); }
        public string stringValue { get => Get<string>() ?? ""; set => Set(value); }
        public Vector2 vector2Value { get => Get<Vector2>(); set => Set(value); }
        public Vector3 vector3Value { get => Get<Vector3>(); set => Set(value); }
        public Vector4 vector4Value { get => Get<Vector4>(); set => Set(value); }
        public Vector2Int vector2IntValue { get => Get<Vector2Int>(); set => Set(value); }
        public Vector3Int vector3IntValue { get => Get<Vector3Int>(); set => Set(value); }
        public Quaternion quaternionValue { get => Get<Quaternion>(); set => Set(value); }
        public Rect rectValue { get => Get<Rect>(); set => Set(value); }
        public RectInt rectIntValue { get => Get<RectInt>(); set => Set(value); }
        public Bounds boundsValue { get => Get<Bounds>(); set => Set(value); }
        public BoundsInt boundsIntValue { get => Get<BoundsInt>(); set => Set(value); }
        public Hash128 hash128Value { get => Get<Hash128>(); set => Set(value); }
        public AnimationCurve animationCurveValue { get => Get<AnimationCurve>(); set => Set(value); }

#if UNITY_2022_1_OR_NEWER
        public
#else
        internal
#endif
        Gradient gradientValue
        { get => Get<Gradient>(); set => Set(value); }

        public Color colorValue
        {
            get => Node.Type == typeof(Color32) ? Get<Color32>() : Get<Color>();
            set
            {
                if (Node.Type == typeof(Color32))
                    Set<Color32>(value);
                else
                    Set(value);
            }
        }

        /// <summary>A number that does not fit is changed with no error.</summary>
        public long longValue
        {
            get => !IsWhole ? 0 : propertyType == SerializedPropertyType.LayerMask ? Get<LayerMask>().value
                : ((JValue)Node.Value).Value is ulong large ? unchecked((long)large) : (long)Node.Value;
            set
            {
                if (propertyType == SerializedPropertyType.LayerMask)
                    Set<LayerMask>(unchecked((int)value));
                else if (IsWhole)
                    Node.Value = new JValue(Narrowed(value));
            }
        }

        public double doubleValue
        {
            get => Supports(propertyType == SerializedPropertyType.Float, "float") ? (double)Node.Value : 0;
            set
            {
                if (Supports(propertyType == SerializedPropertyType.Float, "float"))
                    Node.Value = new JValue(Convert.ChangeType(value, Node.Type, CultureInfo.InvariantCulture));
            }
        }

        public string[] enumNames => Enum.GetNames(Node.Type);

        /// <summary>A position among the names, not the value; -1 for a value with no name.</summary>
        public int enumValueIndex { get => Array.IndexOf(EnumValues, longValue); set => longValue = EnumValues[value]; }

        /// <summary>An object of the wrong type becomes null with no error.</summary>
        public Object? objectReferenceValue
        {
            get => IsReference ? Objects.Find((int)Node.Value["instanceID"]!) : null;
            set
            {
                if (IsReference)
                    Node.Value = SerializedObject.DataOf(Node.Type.IsInstanceOfType(value) ? value : null);
            }
        }

        public long managedReferenceId => (long)Managed.Value["rid"]!;

        public object? managedReferenceValue
        {
            get => serializedObject.InstanceOf(Managed.Value);
            set => Managed.Value = value is null || (value is not Object && Node.Type.IsInstanceOfType(value))
                ? serializedObject.ReferenceTo(value)
                : throw new InvalidOperationException($"A {value.GetType().Name} does not fit a managed reference to {Node.Type.Name}.");
        }

        private PropertyNode Node => current ?? throw new InvalidOperationException("The iterator has moved past the last property.");
        private PropertyNode Managed => propertyType == SerializedPropertyType.ManagedReference ? Node : throw new InvalidOperationException($"{propertyPath} is no managed reference.");
        private bool IsReference => Supports(propertyType == SerializedPropertyType.ObjectReference, "pptr");
        private bool IsWhole => Supports(Node.Value.Type == JTokenType.Integer || propertyType == SerializedPropertyType.LayerMask, "int");
        private long[] EnumValues => Enum.GetValues(Node.Type).Cast<object>().Select(each => Convert.ToInt64(each, CultureInfo.InvariantCulture)).ToArray();

        public static bool DataEquals(SerializedProperty x, SerializedProperty y) => JToken.DeepEquals(x.Node.Value, y.Node.Value);

        public SerializedProperty Copy() => new SerializedProperty(serializedObject, current);

        public bool Next(bool enterChildren) => (current = Node.Next(enterChildren)) != null;

        public SerializedProperty? FindPropertyRelative(string relativePropertyPath) =>
            Node.Find(relativePropertyPath) is { } found ? new SerializedProperty(serializedObject, found) : null;

        public SerializedProperty GetArrayElementAtIndex(int index) => FindPropertyRelative($"Array.data[{index}]")!;

        public void DeleteArrayElementAtIndex(int index) => Node.RemoveAt(index);

        public bool MoveArrayElement(int srcIndex, int dstIndex)
        {
            var items = (JArray)Node.Value;
            JToken moved = items[srcIndex];
            items.RemoveAt(srcIndex);
            items.Insert(dstIndex, moved);
            return serializedObject.hasModifiedProperties = true;
        }

        public SerializedProperty GetFixedBufferElementAtIndex(int index) => GetArrayElementAtIndex(index);

        private static bool Supports(bool isSupported, string what)
        {
            if (!isSupported)
                Debug.LogError($"type is not a supported {what} value");
            return isSupported;
        }

        private T Get<T>() => Supports(Node.Type == typeof(T), typeof(T).Name) ? SerializedObject.ValueOf<T>(Node.Value) : default!;

        private void Set<T>(T value)
        {
            if (Supports(Node.Type == typeof(T), typeof(T).Name))
                Node.Value = SerializedObject.DataOf(value);
        }

        private object Narrowed(long value) => Type.GetTypeCode(Node.Type) switch
        {
            TypeCode.UInt64 => unchecked((ulong)value),
            TypeCode.SByte => Math.Clamp(value, sbyte.MinValue, sbyte.MaxValue),
            TypeCode.Byte => Math.Clamp(value, 0, byte.MaxValue),
            TypeCode.Int16 => Math.Clamp(value, short.MinValue, short.MaxValue),
            TypeCode.UInt16 or TypeCode.Char => Math.Clamp(value, 0, ushort.MaxValue),
            TypeCode.Int32 => Math.Clamp(value, int.MinValue, int.MaxValue),
            TypeCode.UInt32 => Math.Clamp(value, 0, uint.MaxValue),
            _ => (object)value,
        };
    }
}
