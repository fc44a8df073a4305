#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.UIElements;
using UnityMcpNative.Tools;

namespace UnityMcpNative.UiToolkit
{
    /// <summary>Makes and changes PanelSettings assets.</summary>
    internal static class PanelAssets
    {
        /// <summary>Unity's own menu writes its default theme to this file.</summary>
        public const string DefaultThemePath = "Assets/UI Toolkit/UnityThemes/UnityDefaultRuntimeTheme.tss";

        private const string Resolution = "referenceResolution";

        [ToolAction(typeof(ManageUi), "create_panel_settings")]
        public static SuccessResponse Create(
            string path,
            [ToolParameter("Properties of PanelSettings, such as scaleMode, referenceResolution, match, sortingOrder or themeStyleSheet.", ShownAs = typeof(JObject))] JToken? settings = null,
            [ToolParameter("ConstantPixelSize, ConstantPhysicalSize or ScaleWithScreenSize.")] string? scale_mode = null,
            [ToolParameter("{width, height}, for ScaleWithScreenSize.", ShownAs = typeof(JObject))] JToken? reference_resolution = null)
        {
            path = AssetFiles.PathForNew(path, ".asset");
            var values = new List<JProperty>();
            if (scale_mode != null)
                values.Add(new JProperty("scaleMode", scale_mode));
            if (reference_resolution != null)
                values.Add(Translated(new JProperty(Resolution, reference_resolution)));
            values.AddRange(ValuesIn(settings));
            return Transaction.Run("Create panel settings", transaction => Reply("Created", path, Make(path, values, transaction)));
        }

        [ToolAction(typeof(ManageUi), "update_panel_settings")]
        public static SuccessResponse Update(string path, JToken settings)
        {
            PanelSettings asset = Resolver.Asset<PanelSettings>(path);
            List<JProperty> values = ValuesIn(settings);
            return values.Count > 0
                ? Transaction.Run("Change panel settings", transaction => Reply("Changed and saved", AssetDatabase.GetAssetPath(asset), StoredProperties.Write(asset, values, transaction)))
                : throw Refusals.Invalid("settings is empty. Give values such as {\"scaleMode\": \"ScaleWithScreenSize\"}.");
        }

        /// <summary>Returns the project's first settings that draw over the screen.</summary>
        public static PanelSettings? FirstOnScreen() =>
            UiFiles.PathsOf("t:PanelSettings", "Assets").Select(AssetDatabase.LoadAssetAtPath<PanelSettings>).FirstOrDefault(each => each != null && each.targetTexture == null && !IsInWorld(each));

        /// <summary>The render mode has been stored for longer than it has been public.</summary>
        public static bool IsInWorld(PanelSettings settings)
        {
            using var stored = new SerializedObject(settings);
            return stored.FindProperty("m_RenderMode") is { intValue: not 0 };
        }

        public static ThemeStyleSheet? FirstTheme() => UiFiles.PathsOf("t:ThemeStyleSheet", "Assets").Select(AssetDatabase.LoadAssetAtPath<ThemeStyleSheet>).FirstOrDefault(each => each != null);

        /// <summary>Returns the values that were written. With no theme, no control would have a font, so it gets one as from Unity's menu.</summary>
        public static JObject Make(string path, List<JProperty> values, Transaction transaction)
        {
            AssetFiles.RequireFree(path);
            ThemeStyleSheet theme = FirstTheme() ?? MakeDefaultTheme(transaction);
            PanelSettings asset = ScriptableObject.CreateInstance<PanelSettings>();
            asset.themeStyleSheet = theme;
            return AssetEdits.CreateWith(asset, path, transaction, () => StoredProperties.Write(asset, values, transaction));
        }

        private static ThemeStyleSheet MakeDefaultTheme(Transaction transaction)
        {
            if (!AssetFiles.IsOnDisk(DefaultThemePath))
            {
                AssetFiles.RequireWritable(DefaultThemePath);
                AssetFiles.CreateFolder(AssetFiles.FolderOf(DefaultThemePath), transaction);
                AssetFiles.DeleteOnRollback(DefaultThemePath, transaction);
                TextFiles.Write(DefaultThemePath, "@import url(\"unity-theme://default\");\n");
                transaction.Note($"The project had no theme, so Unity's default one is now at '{DefaultThemePath}'.");
            }

            AssetDatabase.ImportAsset(DefaultThemePath, ImportAssetOptions.ForceSynchronousImport);
            return Resolver.Asset<ThemeStyleSheet>(DefaultThemePath);
        }

        private static List<JProperty> ValuesIn(JToken? settings) => AssetEdits.ValuesIn(settings).Properties().Select(Translated).ToList();

        /// <summary>The resolution is stored as x and y.</summary>
        private static JProperty Translated(JProperty value) => Names.Bare(value.Name) == Names.Bare(Resolution) && Values.Unquoted(value.Value) is JObject size
            ? new JProperty(Resolution, new JObject(size.Properties().GroupBy(side => side.Name switch { "width" => "x", "height" => "y", var other => other }).Select(side => new JProperty(side.Key, side.Last().Value))))
            : value;

        private static SuccessResponse Reply(string verb, string path, JObject written) =>
            new SuccessResponse($"{verb} '{path}'.", new JObject { ["path"] = path, ["applied"] = new JArray(written.Properties().Select(each => each.Name)), ["settings"] = written });
    }
}
