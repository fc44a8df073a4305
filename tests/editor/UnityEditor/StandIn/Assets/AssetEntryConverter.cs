using System;
using System.Collections.Generic;
using System.Globalization;
using Newtonsoft.Json;

namespace StandIn
{
    /// <summary>
    /// Carries an entry through a reload as one string. Unity's asset database stays in native memory, so the number of
    /// files should add little to a reload.
    /// </summary>
    internal sealed class AssetEntryConverter : JsonConverter
    {
        /// <summary>No path has this character.</summary>
        private const char Separator = '\0';

        private const int FirstId = 6;

        public override bool CanConvert(Type objectType) => objectType == typeof(AssetEntry);

        public override void WriteJson(JsonWriter writer, object? value, JsonSerializer serializer)
        {
            var entry = (AssetEntry)value!;
            var fields = new List<string> { entry.Path, entry.Guid, entry.Hash, entry.Stamp, entry.IsFolder ? "folder" : "", Text(entry.ImporterId) };
            foreach (KeyValuePair<long, int> ids in entry.Ids)
                fields.AddRange(new[] { Text(ids.Key), Text(ids.Value) });
            writer.WriteValue(string.Join(Separator, fields.ToArray()));
        }

        public override object ReadJson(JsonReader reader, Type objectType, object? existingValue, JsonSerializer serializer)
        {
            string[] fields = ((string)reader.Value!).Split(Separator);
            var entry = new AssetEntry { Path = fields[0], Guid = fields[1], Hash = fields[2], Stamp = fields[3], IsFolder = fields[4].Length > 0, ImporterId = (int)Number(fields[5]) };
            for (int index = FirstId; index < fields.Length; index += 2)
                entry.Ids[Number(fields[index])] = (int)Number(fields[index + 1]);
            return entry;
        }

        private static string Text(long number) => number.ToString(CultureInfo.InvariantCulture);

        private static long Number(string text) => long.Parse(text, CultureInfo.InvariantCulture);
    }
}
