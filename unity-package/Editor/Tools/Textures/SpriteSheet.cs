#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>
    /// Reads and writes the slices in a TextureImporter's serialized data, as the Sprite Editor's data provider does. That provider needs
    /// the 2D Sprite package, and TextureImporter.spritesheet is obsolete from Unity 2022.2 on and carries no ids.
    /// </summary>
    internal static class SpriteSheet
    {
        private const string Sprites = "m_SpriteSheet.m_Sprites";
        private const string NameTable = "m_SpriteSheet.m_NameFileIdTable";

        /// <summary>A new element of a serialized array is a copy of the last one, so it would inherit these.</summary>
        private static readonly string[] Geometry = { "m_Outline", "m_PhysicsShape", "m_Bones", "m_Vertices", "m_Indices", "m_Edges", "m_Weights" };

        public static List<SpriteSlice> Read(TextureImporter importer)
        {
            using var stored = new SerializedObject(importer);
            Dictionary<string, long> imported = importer.spriteImportMode == SpriteImportMode.Multiple ? SpriteIds.In(importer.assetPath) : new Dictionary<string, long>();
            return Elements(stored.FindProperty(Sprites)!).Select((element, index) =>
            {
                (string name, Rect area) = (Part(element, "m_Name").stringValue, Part(element, "m_Rect").rectValue);
                long id = Part(element, "m_InternalID").longValue;
                return new SpriteSlice
                {
                    Name = name,
                    Area = new RectInt(Mathf.RoundToInt(area.x), Mathf.RoundToInt(area.y), Mathf.RoundToInt(area.width), Mathf.RoundToInt(area.height)),
                    Pivot = SpriteSlice.PivotOf((SpriteAlignment)Part(element, "m_Alignment").intValue, Part(element, "m_Pivot").vector2Value),
                    Border = Part(element, "m_Border").vector4Value,

                    // A sheet that an old Unity or a script wrote has no ids of its own, and the import chose them.
                    Id = id == 0 && imported.TryGetValue(name, out long chosen) ? chosen : id,
                    Index = index,
                };
            }).ToList();
        }

        /// <summary>A slice that stays is changed in place, so that it keeps its outlines and bones. Each new slice gets its id here.</summary>
        public static void Write(TextureImporter importer, List<SpriteSlice> slices)
        {
            using var stored = new SerializedObject(importer);
            (SerializedProperty sprites, SerializedProperty table) = (stored.FindProperty(Sprites)!, stored.FindProperty(NameTable)!);
            List<(string Name, long Id)> known = Elements(table).Select(pair => (Part(pair, "first").stringValue, Part(pair, "second").longValue)).ToList();
            GiveIds(slices, known);

            HashSet<int?> kept = slices.Select(slice => slice.Index).ToHashSet();
            for (int index = sprites.arraySize - 1; index >= 0; index--)
            {
                if (!kept.Contains(index))
                    sprites.DeleteArrayElementAtIndex(index);
            }

            Fill(sprites, slices.OrderBy(slice => slice.Index ?? int.MaxValue).ToList(), WriteSlice);

            // A removed name keeps its id in the table, so that references work again if that sprite comes back.
            (HashSet<string> names, HashSet<long> ids) = (slices.Select(slice => slice.Name).ToHashSet(), slices.Select(slice => slice.Id).ToHashSet());
            List<(string Name, long Id)> pairs = slices.Select(slice => (slice.Name, slice.Id)).Concat(known.Where(pair => !ids.Contains(pair.Id) && names.Add(pair.Name))).ToList();
            Fill(table, pairs.OrderBy(pair => pair.Name, StringComparer.Ordinal).ToList(), (element, pair) => (Part(element, "first").stringValue, Part(element, "second").longValue) = pair);
            stored.ApplyModifiedPropertiesWithoutUndo();
        }

        private static void GiveIds(List<SpriteSlice> slices, List<(string Name, long Id)> known)
        {
            ILookup<string, long> former = known.ToLookup(pair => pair.Name, pair => pair.Id);
            HashSet<long> used = slices.Select(slice => slice.Id).Append(0).ToHashSet();
            foreach (SpriteSlice slice in slices.Where(slice => slice.Id == 0))
            {
                slice.Id = former[slice.Name].FirstOrDefault();
                while (!used.Add(slice.Id))
                    slice.Id = Guid.NewGuid().GetHashCode();
            }
        }

        private static void WriteSlice(SerializedProperty element, SpriteSlice slice)
        {
            if (slice.Index == null)
            {
                foreach (string list in Geometry)
                    Part(element, list).arraySize = 0;
                Part(element, "m_TessellationDetail").floatValue = 0;
                if (element.FindPropertyRelative("m_CustomData") is { } custom)
                    custom.stringValue = "";
            }

            if (slice.Index == null || Part(element, "m_SpriteID").stringValue.Length == 0)
                Part(element, "m_SpriteID").stringValue = Guid.NewGuid().ToString("N");
            (SpriteAlignment alignment, Vector2 point) = slice.Pivot ?? SpriteSlice.PivotOf(SpriteAlignment.Center, default);
            Part(element, "m_InternalID").longValue = slice.Id;
            Part(element, "m_Name").stringValue = slice.Name;
            Part(element, "m_Rect").rectValue = new Rect(slice.Area.x, slice.Area.y, slice.Area.width, slice.Area.height);
            Part(element, "m_Alignment").intValue = (int)alignment;
            Part(element, "m_Pivot").vector2Value = point;
            Part(element, "m_Border").vector4Value = slice.Border ?? default;
        }

        private static void Fill<T>(SerializedProperty array, List<T> items, Action<SerializedProperty, T> write)
        {
            array.arraySize = items.Count;
            int index = 0;
            foreach (SerializedProperty element in Elements(array))
                write(element, items[index++]);
        }

        /// <summary>Steps from one element to the next, because Unity finds an index by walking from the start. Each is valid only until the next.</summary>
        private static IEnumerable<SerializedProperty> Elements(SerializedProperty array)
        {
            SerializedProperty? element = null;
            for (int left = array.arraySize; left > 0; left--)
            {
                element?.Next(false);
                yield return element ??= array.GetArrayElementAtIndex(0);
            }
        }

        private static SerializedProperty Part(SerializedProperty element, string name) => element.FindPropertyRelative(name)!;
    }
}
