#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine.Events;
using Object = UnityEngine.Object;

namespace UnityMcpNative.Tools
{
    [McpForUnityTool(
        "manage_listeners",
        Description = "Add, list or remove the saved listeners of any UnityEvent, such as a Button's onClick. A method or an argument that would never run is refused.",
        Group = "ui",
        Listed = false)]
    internal static class ManageListeners
    {
        [ToolAction("add", Undoable = true)]
        public static SuccessResponse Add(
            EventTarget which,
            [ToolParameter("The object to call. Of a GameObject, the one component that has the method is used.", ShownAs = typeof(string))] JToken receiver,
            [ToolParameter("The name of the method to call, or of a property to set.")] string method,
            [ToolParameter("The number, text, bool or object to pass. Without it, the method gets the event's own values or nothing.", ShownAs = typeof(string))] JToken? argument = null,
            [ToolParameter("When it runs. The default is RuntimeOnly.")] UnityEventCallState? state = null) =>
            Change("Add listener", which, (listeners, transaction) =>
            {
                int before = listeners.Count;
                int index = listeners.Add(new ListenerRequest(receiver, method) { Argument = argument, State = state }, transaction);
                return (index, listeners.Read(each => each.Show())[index], index < before ? "That listener was already on" : "Added a listener to");
            });

        [ToolAction("list", ReadOnly = true)]
        public static SuccessResponse List(EventTarget which, PageParameters paging)
        {
            Object owner = which.FindOwner();
            List<ListenerList> events = which.@event == null ? ListenerList.AllOf(owner).FindAll(each => !each.IsIncidental) : new List<ListenerList> { ListenerList.Find(owner, which.@event) };
            List<JObject> rows = events.SelectMany(each => each.Count == 0
                ? new[] { Row(each, null, new JObject()) }
                : each.Read(listener => listener.Show()).Select((shown, index) => Row(each, index, shown))).ToList();
            Page page = Page.Of(rows, paging.page_size, paging.cursor, row => row);
            return new SuccessResponse($"Listeners, and events that have none: {page.Summary}", page.ToData("listeners"));
        }

        [ToolAction("remove", Undoable = true)]
        public static SuccessResponse Remove(EventTarget which, [ToolParameter("The listener's index, from list.")] int? index = null, string? method = null)
        {
            if (index == null && method == null)
                throw Refusals.Invalid("Give the index or the method of the listener to remove. The action list shows both.");

            return Change("Remove listener", which, (listeners, transaction) =>
            {
                var all = listeners.Read(each => (each.Method, Shown: each.Show()));
                List<int> found = Enumerable.Range(0, all.Count).Where(at => (index ?? at) == at && (method == null || all[at].Method == method || all[at].Method == "set_" + method)).ToList();
                if (found.Count != 1)
                {
                    throw found.Count == 0
                        ? new ToolException("not_found", $"None of the {all.Count} listeners of {listeners.Name} matches. The action list shows them.")
                        : new ToolException("ambiguous", $"{found.Count} listeners of {listeners.Name} call that method. Give the index of one: {string.Join(", ", found.Take(20))}.");
                }

                listeners.RemoveAt(found[0], transaction);
                return (found[0], all[found[0]].Shown, "Removed a listener from");
            });
        }

        private static SuccessResponse Change(string undoName, EventTarget which, Func<ListenerList, Transaction, (int Index, JObject Shown, string Done)> change)
        {
            Object owner = which.FindOwner();
            bool isAsset = EditorUtility.IsPersistent(owner);
            if (isAsset && AtomicBatch.IsOpen)
                throw new ToolException("not_atomic", "A change to an asset's listeners writes its file, which an atomic batch could not take back. Make the change after the batch.");

            ListenerList listeners = ListenerList.Find(isAsset ? StoredProperties.ReadyToWrite(owner) : owner, which.@event);
            return Transaction.Run(undoName, transaction =>
            {
                (int index, JObject shown, string done) = change(listeners, transaction);
                if (isAsset)
                    AssetFiles.Save(listeners.Owner);
                return new SuccessResponse($"{done} {listeners.Name} of '{Resolver.Shortened(listeners.Owner.name)}', which now has {listeners.Count}.", Row(listeners, index, shown));
            });
        }

        private static JObject Row(ListenerList listeners, int? index, JObject shown)
        {
            var row = new JObject { ["component"] = listeners.Owner.GetType().Name, ["event"] = listeners.Name };
            if (index != null)
                row["index"] = index;
            row.Merge(shown);
            return row;
        }
    }
}
