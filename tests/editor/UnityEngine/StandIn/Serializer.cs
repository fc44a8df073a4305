using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Runtime.Serialization;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.Serialization;
using Object = UnityEngine.Object;

namespace StandIn
{
    /// <summary>An object's serialized data, by the rules in Unity's manual ("Script serialization").</summary>
    internal sealed class Serializer
    {
        public const string ReferencesKey = "references";
        public const long NullRid = -2;
        private const int MaxDepth = 10;
        private const BindingFlags Declared = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        private static readonly Dictionary<Type, FieldInfo[]> Fields = new Dictionary<Type, FieldInfo[]>();

        private readonly JObject references;
        private readonly List<(long Rid, object Instance)> managed = new List<(long, object)>();

        private Serializer(JObject references) => this.references = references;

        public static JObject Read(Object target)
        {
            var serializer = new Serializer(new JObject());
            JObject data = serializer.ReadFields(target, 0);
            if (serializer.references.Count > 0)
                data[ReferencesKey] = serializer.references;
            return data;
        }

        /// <summary>Fields that the data lacks, or holds in another shape, keep their values.</summary>
        public static void Write(Object target, JObject data) => new Serializer(data[ReferencesKey] as JObject ?? new JObject()).WriteFields(target, data);

        /// <summary>The data of a new value of the type.</summary>
        public static JToken DefaultOf(Type type) => new Serializer(new JObject()).ReadValue(null, type, false, 1);

        public static Type? ElementTypeOf(Type type) =>
            type.IsArray && type.GetArrayRank() == 1 ? type.GetElementType()
            : type.IsGenericType && type.GetGenericTypeDefinition() == typeof(List<>) ? type.GetGenericArguments()[0]
            : null;

        public static bool IsManagedReference(FieldInfo field) => field.IsDefined(typeof(SerializeReference));

        /// <summary>Base classes first.</summary>
        public static FieldInfo[] FieldsOf(Type type)
        {
            if (!Fields.TryGetValue(type, out FieldInfo[] fields))
            {
                IEnumerable<FieldInfo> inherited = type.BaseType is { } above ? FieldsOf(above) : Array.Empty<FieldInfo>();
                if (type == typeof(MonoBehaviour))
                    inherited = inherited.Append(typeof(Object).GetField("m_Name", Declared));
                Fields[type] = fields = inherited.Where(field => Inherits(type, field.Name))
                    .Concat(type.GetFields(Declared).Where(IsSerialized).OrderBy(field => field.MetadataToken).Select(RenamedField.Of)).ToArray();
            }

            return fields;
        }

        public static string NameOf(Type type) => $"{type.Assembly.GetName().Name} {type.FullName}";

        /// <summary>Null if the scripts no longer have it.</summary>
        public static Type? TypeNamed(string name)
        {
            string[] parts = name.Split(new[] { ' ' }, 2);
            return Array.Find(AppDomain.CurrentDomain.GetAssemblies(), assembly => assembly.GetName().Name == parts[0])?.GetType(parts[^1]);
        }

        private static bool IsBuiltIn(Type type) => type.Assembly == typeof(Object).Assembly || type.Assembly.GetName().Name == "UnityEditor";

        /// <summary>Of the components, only scripts have a name of their own. Settings have no name either, and belong to no prefab.</summary>
        private static bool Inherits(Type type, string field)
        {
            bool isSettings = type.Name.EndsWith("Manager", StringComparison.Ordinal) || (type.Name.EndsWith("Settings", StringComparison.Ordinal) && type != typeof(LightingSettings));
            if (IsBuiltIn(type) && type.BaseType == typeof(Object) && (isSettings || type.Name == "PrefabInstance"))
                return field == "m_ObjectHideFlags" && type != typeof(TagManager);
            return field != "m_Name" || !typeof(Component).IsAssignableFrom(type) || typeof(MonoBehaviour).IsAssignableFrom(type);
        }

        private static bool IsScalar(Type type) => (type.IsPrimitive && type != typeof(IntPtr)) || type.IsEnum || type == typeof(string);

        private static bool IsSerialized(FieldInfo field)
        {
            Type type = ElementTypeOf(field.FieldType) ?? field.FieldType;
            bool isMarked = field.IsPublic || field.IsDefined(typeof(SerializeField)) || (field.DeclaringType.IsValueType && IsBuiltIn(field.DeclaringType));
            bool isPlainData = (type.IsSerializable || IsBuiltIn(type)) && !type.IsAbstract && !type.IsArray
                && !typeof(Delegate).IsAssignableFrom(type) && type.Namespace?.Split('.')[0] != "System";
            return !field.IsInitOnly && !field.IsNotSerialized
                && (IsManagedReference(field) || (isMarked && (IsScalar(type) || typeof(Object).IsAssignableFrom(type) || isPlainData || FixedBuffers.Is(field))));
        }

        private static object New(Type type) =>
            type.IsValueType || type.GetConstructor(Declared, null, Type.EmptyTypes, null) != null ? Activator.CreateInstance(type, true) : FormatterServices.GetUninitializedObject(type);

        /// <summary>Unity's files hold a list of integers as one string of hex digits, with each item's lowest byte first.</summary>
        private static JArray? Unpack(string digits, Type element)
        {
            Type stored = element.IsEnum ? Enum.GetUnderlyingType(element) : element;
            if (!stored.IsPrimitive || stored == typeof(float) || stored == typeof(double) || !digits.All(Uri.IsHexDigit))
                return null;

            int size = Buffer.ByteLength(Array.CreateInstance(stored, 1));
            var items = Array.CreateInstance(stored, digits.Length / 2 / size);
            for (int at = 0; at < items.Length * size; at++)
                Buffer.SetByte(items, at, Convert.ToByte(digits.Substring(2 * at, 2), 16));
            return digits.Length == items.Length * size * 2 ? new JArray(items.Cast<object>().Select(item => new JValue(item))) : null;
        }

        private JObject ReadFields(object holder, int depth)
        {
            var data = new JObject();
            foreach (FieldInfo field in depth < MaxDepth ? FieldsOf(holder.GetType()) : Array.Empty<FieldInfo>())
                data[field.Name] = FixedBuffers.Read(field, holder) ?? ReadValue(field.GetValue(holder), field.FieldType, IsManagedReference(field), depth + 1);
            return data;
        }

        /// <summary>Only references can be null: a string, a list or a class becomes an empty one.</summary>
        private JToken ReadValue(object? value, Type type, bool isManaged, int depth)
        {
            if (ElementTypeOf(type) is { } element)
                return new JArray((value as IEnumerable ?? Array.Empty<object>()).Cast<object?>().Select(item => ReadValue(item, element, isManaged, depth)));
            if (isManaged)
                return new JObject { ["rid"] = value is null ? NullRid : RidOf(value) };
            if (typeof(Object).IsAssignableFrom(type))
                return new JObject { ["instanceID"] = (value as Object)?.Id ?? 0 };
            if (type == typeof(string))
                return (string?)value ?? "";

            value ??= New(type);
            if (type.IsEnum || type == typeof(char))
                return Convert.ToInt64(value, CultureInfo.InvariantCulture);
            return IsScalar(type) ? new JValue(value) : ReadFields(value, depth);
        }

        private long RidOf(object instance)
        {
            int known = managed.FindIndex(each => ReferenceEquals(each.Instance, instance));
            if (known >= 0)
                return managed[known].Rid;

            long rid = 1000 + managed.Count;
            managed.Add((rid, instance));
            references[rid.ToString(CultureInfo.InvariantCulture)] = new JObject { ["type"] = NameOf(instance.GetType()), ["data"] = ReadFields(instance, 0) };
            return rid;
        }

        /// <summary>Unity's scripting reference: FormerlySerializedAs renames a field without losing its serialized value.</summary>
        private static JToken? StoredValue(FieldInfo field, JObject data) =>
            data[field.Name] ?? field.GetCustomAttributes(typeof(FormerlySerializedAsAttribute), false)
                .Select(mark => data[((FormerlySerializedAsAttribute)mark).oldName]).FirstOrDefault(value => value != null);

        /// <summary>Unity fills a class in place, so its [NonSerialized] fields survive. The limits of a volume's parameters depend on that.</summary>
        private static object? WithUnsavedFields(object? made, object? old)
        {
            if (made is not (null or Object or ValueType or IEnumerable) && old?.GetType() == made.GetType())
            {
                foreach (FieldInfo field in made.GetType().GetFields().Where(field => field.IsNotSerialized))
                    field.SetValue(made, field.GetValue(old));
            }

            return made;
        }

        private object WriteFields(object holder, JObject data)
        {
            foreach (FieldInfo field in FieldsOf(holder.GetType()))
            {
                if (StoredValue(field, data) is { } token && !FixedBuffers.Write(field, holder, token) && TryMake(token, field.FieldType, IsManagedReference(field), out object? value))
                    field.SetValue(holder, IsManagedReference(field) ? value : WithUnsavedFields(value, field.GetValue(holder)));
            }

            return holder;
        }

        private bool TryMake(JToken token, Type type, bool isManaged, out object? value)
        {
            value = null;
            switch (token)
            {
                case JArray items when ElementTypeOf(type) is { } element:
                    var array = Array.CreateInstance(element, items.Count);
                    for (int index = 0; index < items.Count; index++)
                        array.SetValue(TryMake(items[index], element, isManaged, out object? item) ? item : null, index);
                    value = type.IsArray ? array : Activator.CreateInstance(type, array);
                    return true;
                case JValue digits when ElementTypeOf(type) is { } packed && Unpack(digits.ToString(CultureInfo.InvariantCulture), packed) is { } unpacked:
                    return TryMake(unpacked, type, isManaged, out value);
                case JObject reference when isManaged || typeof(Object).IsAssignableFrom(type):
                    value = isManaged ? InstanceOf(reference.Value<long>("rid")) : Objects.WrapperOf(reference.Value<int>("instanceID"));
                    value = type.IsInstanceOfType(value) ? value : null;
                    return true;
                case JObject fields when !IsScalar(type) && ElementTypeOf(type) is null:
                    value = WriteFields(New(type), fields);
                    return true;
                case JValue { Value: { } scalar } when IsScalar(type):
                    try
                    {
                        value = type.IsEnum ? Enum.ToObject(type, (long)token) : Convert.ChangeType(scalar as IConvertible ?? scalar.ToString(), type, CultureInfo.InvariantCulture);
                        return true;
                    }
                    catch (Exception misfit) when (misfit is FormatException or OverflowException or InvalidCastException)
                    {
                        return false;
                    }

                default:
                    return false;
            }
        }

        private object? InstanceOf(long rid)
        {
            if (managed.Find(each => each.Rid == rid).Instance is { } known)
                return known;
            if (references[rid.ToString(CultureInfo.InvariantCulture)] is not { } entry || TypeNamed(entry.Value<string>("type")!) is not { } type)
                return null;

            object instance = New(type);
            managed.Add((rid, instance));
            return WriteFields(instance, (JObject)entry["data"]!);
        }
    }
}
