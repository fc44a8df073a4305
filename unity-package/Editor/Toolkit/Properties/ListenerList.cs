#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityMcpNative
{
    /// <summary>The persistent listeners of one UnityEvent.</summary>
    internal sealed class ListenerList
    {
        private const string Calls = "m_PersistentCalls.m_Calls";
        private const int MaxNamed = 20;

        private readonly string path;

        private ListenerList(Object owner, string path, int count) => (Owner, this.path, Count) = (owner, path, count);

        public Object Owner { get; }
        public int Count { get; private set; }

        /// <summary>The event's name as a script would write it, such as onClick for m_OnClick.</summary>
        public string Name => path.Length > 2 && path.StartsWith("m_", StringComparison.Ordinal) ? char.ToLowerInvariant(path[2]) + path.Substring(3) : path;

        /// <summary>Every uGUI graphic has this event, and no Inspector shows it.</summary>
        public bool IsIncidental => path == "m_OnCullStateChanged" && Count == 0;

        /// <summary>Finds the events of an object, also inside its classes and lists. Those of a GameObject are its components'.</summary>
        public static List<ListenerList> AllOf(Object target) => target is GameObject holder
            ? holder.GetComponents<MonoBehaviour>().Where(script => script != null).SelectMany(In).ToList()
            : In(target);

        /// <param name="name">It may be null if the object has only one event.</param>
        public static ListenerList Find(Object target, string? name)
        {
            List<ListenerList> all = AllOf(target);
            List<ListenerList> usual = all.FindAll(each => !each.IsIncidental);
            string? exact = name == null ? null : Names.Match(PropertyPath.Shortened(name), all.ConvertAll(each => each.Name));
            List<ListenerList> found = name == null ? usual : all.FindAll(each => each.Name == exact);
            if (found.Count == 1)
                return found[0];

            static string Listed(List<ListenerList> events) => string.Join(", ", events.Take(MaxNamed).Select(each => $"{each.Name} of {each.Owner.GetType().Name}"));
            string subject = $"'{Resolver.Shortened(target.name)}'";
            throw found.Count > 1
                ? new ToolException("ambiguous", $"{subject} has {found.Count} such events: {Listed(found)}. Choose one with the event, component_type and component_index of manage_listeners.")
                : new ToolException("not_found", usual.Count == 0
                    ? $"{subject} has no UnityEvent. Give the object whose component has the event, such as a Button."
                    : $"{subject} has no event '{Resolver.Shortened(name!)}'. It has: {Listed(usual)}.");
        }

        /// <summary>Reads each listener once, with <paramref name="read"/>.</summary>
        public List<T> Read<T>(Func<EventListener, T> read)
        {
            using var source = new PropertyTarget(Owner, null);
            SerializedSlot calls = CallsIn(source);
            return Enumerable.Range(0, Count).Select(index => read(ListenerAt(calls, index))).ToList();
        }

        /// <summary>Adds the listener, unless the event already makes that very call. Returns its index.</summary>
        /// <param name="kept">
        /// If this is given, the one listener that calls the same method on the same object takes the new argument, unless its index is in here.
        /// </param>
        public int Add(ListenerRequest request, Transaction transaction, ICollection<int>? kept = null)
        {
            // The method and the argument are known only once they are resolved, so the listener is first made in a copy that is not applied.
            int index;
            using (var trial = new PropertyTarget(Owner, transaction))
            {
                EventListener wanted = Assign(trial, Count, request);
                var alike = Read(each => (IsAlike: each.CallsSameMethodAs(wanted), IsSame: JToken.DeepEquals(each.SavedArgument, wanted.SavedArgument)))
                    .Select((each, at) => (each.IsAlike, each.IsSame, At: at)).Where(each => each.IsAlike).ToList();
                index = alike.Exists(each => each.IsSame) ? alike.Find(each => each.IsSame).At
                    : alike.Count == 1 && kept?.Contains(alike[0].At) == false ? alike[0].At
                    : Count;
            }

            using var changed = new PropertyTarget(Owner, transaction);
            Assign(changed, index, request);
            changed.Apply();
            Count = CallsIn(changed).Property.arraySize;
            return index < Count ? index : throw Refusals.ByUnity($"keep the new listener of {Name}");
        }

        public void RemoveAt(int index, Transaction transaction)
        {
            using var changed = new PropertyTarget(Owner, transaction);
            CallsIn(changed).Property.DeleteArrayElementAtIndex(index);
            changed.Apply();
            Count = CallsIn(changed).Property.arraySize;
        }

        private static List<ListenerList> In(Object owner)
        {
            var found = new List<ListenerList>();
            using var serialized = new SerializedObject(owner);
            SerializedProperty field = serialized.GetIterator();
            var visited = new HashSet<long>();
            for (bool enter = true; field.Next(enter);)
            {
                SerializedProperty? calls = field.propertyType == SerializedPropertyType.Generic && !field.isArray ? field.FindPropertyRelative(Calls) : null;
                if (calls != null)
                    found.Add(new ListenerList(owner, PropertyPath.Shortened(field.propertyPath), calls.arraySize));
                enter = calls == null && SavedData.MayHoldClasses(field, visited);
            }

            return found;
        }

        private SerializedSlot CallsIn(PropertyTarget target) => (SerializedSlot)target.Find(new PropertyPath($"{path}.{Calls}"), toWrite: false);

        private EventListener ListenerAt(SerializedSlot calls, int index) => calls.Child($"[{index}]", mayAppend: true)!.AsListener(Name);

        private EventListener Assign(PropertyTarget target, int index, ListenerRequest request)
        {
            EventListener listener = ListenerAt(CallsIn(target), index);
            listener.Assign(request);
            target.CheckReferences(listener.References, Name);
            return listener;
        }
    }
}
