#nullable enable
using System.Collections.Generic;
using System.IO;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;

namespace UnityMcpNative.Tools
{
    /// <summary>Cuts a texture into sprites, so that references to the sprites that stay still hold.</summary>
    internal static class SpriteSlicing
    {
        private const int MaxNames = 50;

        [ToolAction(typeof(ManageTexture), "get_slices", ReadOnly = true)]
        public static SuccessResponse Read(string path, PageParameters paging)
        {
            path = Resolver.ExistingPath(path);
            TextureImporter importer = ManageTexture.ImporterAt(path);
            Page page = Page.Of(IsSheet(importer) ? SpriteSheet.Read(importer) : new List<SpriteSlice>(), paging.page_size, paging.cursor, slice => slice.Show());
            importer.GetSourceTextureWidthAndHeight(out int width, out int height);
            JObject data = page.ToData("slices");
            (data["width"], data["height"]) = (width, height);
            data["sprite_mode"] = (importer.textureType == TextureImporterType.Sprite ? importer.spriteImportMode : SpriteImportMode.None).ToString();
            return new SuccessResponse($"The slices of '{path}': {page.Summary}", data);
        }

        [ToolAction(typeof(ManageTexture), "slice", Description = "Replaces the sheet's sprites. One with the same name or rectangle as before keeps its references.")]
        public static SuccessResponse Slice(string path, SliceLayout layout, bool allow_data_loss = false)
        {
            path = Resolver.ExistingPath(path);
            TextureImporter importer = ManageTexture.ImporterToChange(path);
            List<SpriteSlice> stored = SpriteSheet.Read(importer);
            List<SpriteSlice> slices = layout.SlicesOf(importer);
            if (layout.slices != null)
                MatchNamed(slices, stored);
            else
                MatchCells(slices, stored, Path.GetFileNameWithoutExtension(path));
            slices.ForEach(RequireBorderFits);

            Dictionary<string, long> before = SpriteIds.In(path);
            HashSet<long> staying = slices.Select(slice => slice.Id).ToHashSet();
            List<KeyValuePair<string, long>> removed = before.Where(sprite => !staying.Contains(sprite.Value)).ToList();
            SpriteIds.GuardRemoval(path, removed, allow_data_loss);
            return Backups.KeepThen(path + ".meta", () => Transaction.Run("Slice sprites", transaction =>
            {
                Import(importer, slices, transaction);

                // An AssetPostprocessor may have cut the sheet its own way.
                HashSet<long> after = SpriteIds.In(path).Values.ToHashSet();
                if (after.Count != slices.Count || !after.IsSupersetOf(before.Values.Where(staying.Contains)))
                    throw Refusals.ByUnity($"make those sprites with the ids that they had, so '{path}' is as it was");

                var data = new JObject { ["path"] = path, ["total"] = slices.Count, ["names"] = Some(slices.Select(slice => slice.Name)), ["kept"] = before.Count - removed.Count };
                if (removed.Count > 0)
                    data["removed"] = Some(removed.Select(sprite => sprite.Key));
                if (Some(slices.Where(slice => slice.Index is { } index && stored[index].Place != slice.Place).Select(slice => slice.Name)) is { Count: > 0 } moved)
                    data["moved"] = moved;
                return new SuccessResponse($"Cut '{path}' into {slices.Count} sprites. Refer to one as {{\"path\": …, \"spriteName\": …}}.", data);
            }));
        }

        private static bool IsSheet(TextureImporter importer) => importer is { textureType: TextureImporterType.Sprite, spriteImportMode: SpriteImportMode.Multiple };

        private static JArray Some(IEnumerable<string> names) => new JArray(names.Take(MaxNames).Select(Resolver.Shortened));

        /// <summary>A named slice is the stored one of that name. Failing that, it renames the one in its place.</summary>
        private static void MatchNamed(List<SpriteSlice> slices, List<SpriteSlice> stored)
        {
            Match(slices, stored, slice => slice.Name);
            Match(slices, stored, slice => slice.Place);
        }

        /// <summary>
        /// A cell is the stored slice in its place, whose name it takes, because a sheet that gains a column numbers its cells differently.
        /// The other cells get their numbers as names, and are the stored slices of those names.
        /// </summary>
        private static void MatchCells(List<SpriteSlice> cells, List<SpriteSlice> stored, string stem)
        {
            Match(cells, stored, slice => slice.Place);
            var names = new HashSet<string>();
            foreach (SpriteSlice cell in cells)
                cell.Name = cell.Index is { } index && names.Add(stored[index].Name) ? stored[index].Name : "";

            int number = 0;
            foreach (SpriteSlice cell in cells.Where(cell => cell.Name.Length == 0))
            {
                do
                    cell.Name = $"{stem}_{number++}";
                while (!names.Add(cell.Name));
            }

            Match(cells, stored, slice => slice.Name);
        }

        /// <summary>Pairs the slices that are not paired yet and have the same key. Each keeps the stored id, and what the call left out.</summary>
        private static void Match<TKey>(List<SpriteSlice> slices, List<SpriteSlice> stored, System.Func<SpriteSlice, TKey> keyOf)
        {
            HashSet<int?> taken = slices.Select(slice => slice.Index).ToHashSet();
            ILookup<TKey, SpriteSlice> byKey = stored.ToLookup(keyOf);
            foreach (SpriteSlice slice in slices.Where(slice => slice.Index == null))
            {
                if (byKey[keyOf(slice)].FirstOrDefault(each => taken.Add(each.Index)) is { } old)
                    (slice.Index, slice.Id, slice.Pivot, slice.Border) = (old.Index, old.Id, slice.Pivot ?? old.Pivot, slice.Border ?? old.Border);
            }
        }

        private static void RequireBorderFits(SpriteSlice slice)
        {
            if (slice.Border is { } border && (new[] { border.x, border.y, border.z, border.w }.Min() < 0 || border.x + border.z > slice.Area.width || border.y + border.w > slice.Area.height))
                throw new ToolException("invalid_value", $"The border of '{slice.Name}' does not fit its {slice.Area.width}x{slice.Area.height} pixels. Give a smaller border as [left, bottom, right, top].");
        }

        private static void Import(TextureImporter importer, List<SpriteSlice> slices, Transaction transaction)
        {
            (string path, string meta) = (importer.assetPath, importer.assetPath + ".meta");
            byte[] before = File.ReadAllBytes(ProjectFolders.OnDisk(meta));
            transaction.OnRollback(() =>
            {
                // An import would first save the changed settings over the restored file.
                EditorUtility.ClearDirty(ManageTexture.ImporterAt(path));
                AtomicFile.Write(ProjectFolders.OnDisk(meta), before);
                AssetDatabase.ImportAsset(path, ImportAssetOptions.ForceUpdate);
            });
            if (importer.textureType != TextureImporterType.Sprite)
                importer.textureType = TextureImporterType.Sprite;
            importer.spriteImportMode = SpriteImportMode.Multiple;
            SpriteSheet.Write(importer, slices);

            // An earlier undo step holds the whole importer, and would bring the old slices back unchecked.
            FileStamps.ForgetUndoSteps(meta);
            EditorUtility.SetDirty(importer);
            FileStamps.BeforeSaveByTool(meta);
            importer.SaveAndReimport();
            transaction.NotUndoable("the slices");
        }
    }
}
