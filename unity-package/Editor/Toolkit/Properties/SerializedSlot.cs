#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.Serialization;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEditor;
using Object = UnityEngine.Object;

namespace UnityMcpNative
{
    /// <summary>A part of an object's serialized data. Reading it runs no script.</summary>
    internal sealed class SerializedSlot : ISlot
    {
        public const string TypeKey = "$type";
        public const string SameAsKey = "$sameAs";
        private const int MaxGrowth = 100_000;

        private readonly PropertyTarget owner;
        private readonly SerializedProperty property;
        private readonly Type? declared;

        /// <param name="isRoot">True for an iterator that has not moved yet, and so does not point at a property.</param>
        public SerializedSlot(PropertyTarget owner, SerializedProperty property, Type? declared, bool isRoot = false)
        {
            (this.owner, this.property, this.declared) = (owner, property, declared);
            (Name, Path) = isRoot ? ("", "") : (property.name, PropertyPath.Shortened(property.propertyPath));
            if (Is(SerializedPropertyType.ExposedReference))
                (this.property, this.declared) = (property.FindPropertyRelative("defaultValue")!, declared?.GetGenericArguments().FirstOrDefault());
        }

        public string Name { get; }
        public string Path { get; }
        public SerializedProperty Property => property;
        public bool IsReference => Is(SerializedPropertyType.ObjectReference);

        /// <summary>Unity treats a string as an array too.</summary>
        private bool IsList => !IsRoot && (property.isFixedBuffer || (property.isArray && !Is(SerializedPropertyType.String)));

        /// <summary>If this slot is the size of a list, this is that list.</summary>
        private SerializedSlot? List { get; set; }

        /// <summary>The class or list that this is a part of.</summary>
        private SerializedSlot? Parent { get; set; }

        /// <summary>The script's field that holds this value, or the list that it is in.</summary>
        private FieldInfo? ScriptField { get; set; }

        /// <summary>If this slot is a listener, its event is three levels above it.</summary>
        private Type? EventType => Parent?.Parent?.Parent?.declared;

        private bool IsRoot => Path.Length == 0;
        private bool IsManaged => Is(SerializedPropertyType.ManagedReference);
        private int Count => property.isFixedBuffer ? property.fixedBufferSize : property.arraySize;
        private SerializedLeaf? Leaf => IsRoot ? null : SerializedLeaf.For(property, declared);

        /// <summary>Includes hidden fields, because the Inspectors of Unity's own types draw many of those with custom code.</summary>
        public IEnumerable<SerializedSlot> Fields()
        {
            if (IsList || IsReference || Is(SerializedPropertyType.String) || !(IsRoot || property.hasChildren))
                yield break;

            Type? holder = IsManaged ? property.managedReferenceValue?.GetType() : declared;
            ILookup<string, FieldInfo> scriptFields = Members.FieldsOf(holder).ToLookup(field => field.Name);
            SerializedProperty child = property.Copy();
            int depth = IsRoot ? -1 : property.depth;
            for (bool found = child.Next(true); found && child.depth > depth; found = child.Next(false))
            {
                FieldInfo? field = scriptFields[child.name].FirstOrDefault();
                if (!IsRoot || !(owner.IsBookkeeping(child.name) || owner.IsUnused(child.name)))
                    yield return new SerializedSlot(owner, child.Copy(), field?.FieldType) { Parent = this, ScriptField = field };
            }
        }

        /// <param name="mayAppend">Whether the index just past the end makes a new item.</param>
        public SerializedSlot? Child(string step, bool mayAppend)
        {
            if (!IsList)
                return Field(step, Fields().ToList());
            if (PropertyPath.IndexIn(step) is not { } index)
                return Names.Bare(step) is "SIZE" or "LENGTH" or "COUNT" && property.FindPropertyRelative("Array.size") is { } size ? new SerializedSlot(owner, size, null) { List = this } : null;

            if (mayAppend && index == Count)
                Resize(index + 1);
            return index < Count ? Item(index) : throw new ToolException("not_found", $"There is no '{Path}{step}': the list has {Count} items.");
        }

        /// <summary>Use this only on an item of an event's list of listeners.</summary>
        public EventListener AsListener(string eventName) => new EventListener(property, EventType, eventName);

        public JToken Read(PropertyReader reader, int from)
        {
            if (Leaf is { } leaf)
                return reader.Show(leaf.Get(property), Path, from);
            if (IsList)
                return reader.List(Path, from, Count, index => Item(index).Read(reader, 0));

            var shown = new JObject();
            if (IsManaged)
            {
                if (property.managedReferenceValue is not { } instance)
                    return reader.Show(null, Path, 0);
                if (reader.EarlierPathOf(property.managedReferenceId, Path) is { } earlier)
                    return reader.Counted(new JObject { [SameAsKey] = earlier });
                shown[TypeKey] = reader.Counted(instance.GetType().FullName);
            }

            return reader.Fields(shown, Path, from, Fields(), field => field.Name, field => field.Read(reader, 0));
        }

        public void Write(JToken value)
        {
            if (List != null)
            {
                List.Resize(Values.To<int>(value, Path));
            }
            else if (Leaf is { } leaf)
            {
                JToken given = owner.IsHdr(leaf.Type, ScriptField, Name) ? Values.ForHdr(value, Path) : value;
                object? made = Values.To(leaf.Type, given, Path, IsReference ? null : leaf.Get(property));
                owner.CheckReferences(made, Path);
                leaf.SetChecked(property, made, Path);
                NoteIfInListener();
            }
            else if (IsList)
            {
                WriteItems(Values.Items(value, Path));
            }
            else if (IsManaged)
            {
                WriteManaged(value);
            }
            else
            {
                WriteFields(Values.Map(value, Path).Properties());
            }
        }

        private static SerializedSlot? Field(string name, List<SerializedSlot> fields) =>
            Names.Match(name, fields.ConvertAll(field => field.Name)) is { } exact ? fields.Find(field => field.Name == exact) : null;

        private bool Is(SerializedPropertyType kind) => !IsRoot && property.propertyType == kind;

        private SerializedSlot Item(int index) =>
            new SerializedSlot(owner, property.isFixedBuffer ? property.GetFixedBufferElementAtIndex(index) : property.GetArrayElementAtIndex(index), Members.ItemTypeOf(declared))
            {
                Parent = this,
                ScriptField = ScriptField,
            };

        /// <summary>A listener's own fields are one level below it, and its arguments are two levels below.</summary>
        private void NoteIfInListener()
        {
            if ((EventListener.Is(Parent?.declared) ? Parent : Parent?.Parent) is { } call && EventListener.Is(call.declared))
                owner.NoteListenerField(call.property.propertyPath, call.EventType, Name);
        }

        private void WriteItems(JArray items)
        {
            if (!property.isFixedBuffer)
                Resize(0);
            Resize(items.Count);
            for (int index = 0; index < items.Count; index++)
                Item(index).Write(items[index]);
        }

        private void WriteFields(IEnumerable<JProperty> values)
        {
            List<SerializedSlot> fields = Fields().ToList();
            foreach (JProperty value in values)
                (Field(value.Name, fields) ?? throw owner.Missing($"{Path}.{value.Name}", value.Name, fields.Select(field => field.Name))).Write(value.Value);
        }

        /// <summary>If the value names a type, a new instance is created. Otherwise the existing instance is changed.</summary>
        private void WriteManaged(JToken value)
        {
            JObject? parts = Values.IsNull(value) ? null : Values.Map(value, Path);
            if (parts is null)
                SetManaged(null);
            else if (parts[SameAsKey] is { } other)
                SetManaged(InstanceAt(Values.To<string>(other, Path)));
            else if (parts[TypeKey] != null || property.managedReferenceValue is null)
                SetManaged(NewInstance(parts[TypeKey]));

            if (parts != null)
                WriteFields(parts.Properties().Where(part => part.Name is not (TypeKey or SameAsKey)));
        }

        private object? InstanceAt(string path) => owner.Find(new PropertyPath(path), toWrite: false) is SerializedSlot { IsManaged: true } other
            ? other.property.managedReferenceValue
            : throw Values.Invalid($"{Path}.{SameAsKey}", path, "the path of another [SerializeReference] field");

        private object NewInstance(JToken? typeName)
        {
            Type baseType = declared ?? typeof(object);
            Type type = typeName is null ? baseType : Resolver.Type(Values.To<string>(typeName, Path), baseType);
            static bool IsUsable(Type each) => !each.IsAbstract && !each.ContainsGenericParameters && !typeof(Object).IsAssignableFrom(each) && each.IsSerializable && each.Assembly != typeof(object).Assembly;
            if (IsUsable(type))
                return type.GetConstructor(Type.EmptyTypes) is null ? FormatterServices.GetUninitializedObject(type) : Activator.CreateInstance(type)!;

            string choices = string.Join(", ", TypeCache.GetTypesDerivedFrom(baseType).Where(IsUsable).Select(each => each.Name).Take(20));
            throw new ToolException("invalid_value", $"'{Path}' cannot hold a plain {type.Name}. Give \"{TypeKey}\" with a [Serializable] class, such as: {choices}.");
        }

        private void SetManaged(object? instance)
        {
            if (instance != null && declared?.IsInstanceOfType(instance) == false)
                throw new ToolException("wrong_type", $"'{Path}' takes a {declared.Name}, not a {instance.GetType().Name}.");

            // The new type's fields are only guaranteed to exist after the change is applied.
            owner.Record();
            property.managedReferenceValue = instance;
            owner.Apply();
        }

        private void Resize(int size)
        {
            int before = Count;
            if (property.isFixedBuffer && size != before)
                throw new ToolException("read_only", $"'{Path}' always has {before} items.");
            if (size < 0 || size - before > MaxGrowth)
                throw Values.Invalid(Path, size, $"a size from 0 to {before + MaxGrowth}");
            if (size == before)
                return;

            // Unity grows a list by copying its last item, so one item is added and cleared first.
            if (before > 0 && size > before)
            {
                property.arraySize = before + 1;
                Item(before).Clear();
            }

            property.arraySize = size;
            if (EventListener.Is(Members.ItemTypeOf(declared)))
            {
                for (int index = before; index < size; index++)
                    EventListener.Initialize(Item(index).property);
            }
        }

        private void Clear()
        {
            if (Is(SerializedPropertyType.Enum))
                property.intValue = 0;
            else if (Leaf is { } leaf)
                leaf.Set(property, IsReference ? null : leaf.Type == typeof(string) ? "" : Activator.CreateInstance(leaf.Type));
            else if (IsManaged)
                SetManaged(null);
            else if (IsList && !property.isFixedBuffer)
                Resize(0);
            else
                (IsList ? Enumerable.Range(0, Count).Select(Item) : Fields()).ToList().ForEach(part => part.Clear());
        }
    }
}
