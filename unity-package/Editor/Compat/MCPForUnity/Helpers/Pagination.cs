#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Linq;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace MCPForUnity.Editor.Helpers
{
    public class PaginationRequest
    {
        public int PageSize { get; set; } = 50;

        /// <summary>The position of the page's first item, from 0.</summary>
        public int Cursor { get; set; }

        /// <summary>Reads <c>page_size</c>, and <c>cursor</c> or else <c>page_number</c>, which counts from 1.</summary>
        public static PaginationRequest FromParams(JObject? @params, int defaultPageSize = 50)
        {
            var given = new ToolParams(@params ?? new JObject());
            int size = given.GetInt("page_size") is > 0 and int wanted ? wanted : defaultPageSize;
            long start = given.GetInt("cursor") ?? ((given.GetInt("page_number") ?? 1) - 1L) * size;
            return new PaginationRequest { PageSize = size, Cursor = (int)Math.Clamp(start, 0, int.MaxValue) };
        }
    }

    public class PaginationResponse<T>
    {
        [JsonProperty("items")]
        public List<T> Items { get; set; } = new List<T>();

        [JsonProperty("cursor")]
        public int Cursor { get; set; }

        [JsonProperty("nextCursor")]
        public int? NextCursor { get; set; }

        [JsonProperty("totalCount")]
        public int TotalCount { get; set; }

        [JsonProperty("pageSize")]
        public int PageSize { get; set; }

        [JsonProperty("hasMore")]
        public bool HasMore => NextCursor.HasValue;

        [SuppressMessage("Design", "CA1000", Justification = "Scripts call it on the generic type.")]
        public static PaginationResponse<T> Create(IList<T> allItems, PaginationRequest request)
        {
            int start = Math.Clamp(request.Cursor, 0, allItems.Count);
            List<T> items = allItems.Skip(start).Take(Math.Max(1, request.PageSize)).ToList();
            int end = start + items.Count;
            return new PaginationResponse<T> { Items = items, Cursor = start, NextCursor = end < allItems.Count ? end : null, TotalCount = allItems.Count, PageSize = request.PageSize };
        }
    }
}
