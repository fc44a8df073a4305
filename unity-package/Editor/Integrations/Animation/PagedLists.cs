#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative.Animations
{
    /// <summary>Pages the several lists of one reply with a single cursor, as if they were one list.</summary>
    internal sealed class PagedLists
    {
        private const int DefaultSize = 200;

        private readonly List<(JArray List, Func<JToken> Show)> items = new List<(JArray, Func<JToken>)>();

        /// <summary>Returns an empty list, which <see cref="Reply"/> fills with the items that are on the page.</summary>
        public JArray Add<T>(IEnumerable<T> all, Func<T, JToken> show)
        {
            var list = new JArray();
            items.AddRange(all.Select(item => (list, new Func<JToken>(() => show(item)))));
            return list;
        }

        public SuccessResponse Reply(string message, JObject data, PageParameters paging)
        {
            var page = Page.Of(items, paging.page_size, paging.cursor, item => item.Show(), DefaultSize);
            for (int index = 0; index < page.Items.Count; index++)
                items[page.Cursor + index].List.Add(page.Items[index]);
            if (page.Items.Count == page.Total)
                return new SuccessResponse(message, data);

            JObject position = page.ToData("items");
            (data["total"], data["next_cursor"]) = (position["total"], position["next_cursor"]);
            return new SuccessResponse($"{message} Items in its lists: {page.Summary}", data);
        }
    }
}
