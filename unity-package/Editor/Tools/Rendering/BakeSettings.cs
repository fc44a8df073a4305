#nullable enable
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace UnityMcpNative.Tools
{
    /// <summary>The active scene's Lighting Settings asset.</summary>
    internal static class BakeSettings
    {
        private static readonly string[] Shown =
        {
            nameof(LightingSettings.bakedGI), nameof(LightingSettings.realtimeGI), nameof(LightingSettings.lightmapper),
            nameof(LightingSettings.lightmapResolution), nameof(LightingSettings.lightmapMaxSize), nameof(LightingSettings.directSampleCount),
            nameof(LightingSettings.indirectSampleCount), nameof(LightingSettings.maxBounces), nameof(LightingSettings.ao),
        };

        [ToolAction(typeof(ManageGraphics), "bake_get_settings", ReadOnly = true)]
        public static SuccessResponse Get() => Lightmapping.TryGetLightingSettings(out LightingSettings? settings)
            ? new SuccessResponse($"The lighting settings {AssetDatabase.GetAssetPath(settings)}.", Properties.Read(settings!, Shown))
            : new SuccessResponse("The scene has no lighting settings, so these defaults apply.", Properties.Read(Lightmapping.lightingSettingsDefaults, Shown));

        [ToolAction(typeof(ManageGraphics), "bake_set_settings")]
        public static SuccessResponse Set([ToolParameter("The values to set, by property of LightingSettings, of the pipeline asset or of the feature.")] JObject settings)
        {
            Bakes.RequireIdle();
            if (settings.Count == 0)
                throw new ToolException("invalid_argument", "settings is empty. bake_get_settings shows the usual names.");

            return Transaction.Run("Set Lighting Settings", transaction =>
            {
                LightingSettings asset = Lightmapping.TryGetLightingSettings(out LightingSettings? own) ? own! : Create(transaction);
                string path = AssetDatabase.GetAssetPath(asset);
                JObject readBack = StoredProperties.Write(asset, settings.Properties(), transaction);
                if (own == null)
                {
                    Lightmapping.lightingSettings = asset;
                    UnityEditor.SceneManagement.EditorSceneManager.MarkSceneDirty(SceneManager.GetActiveScene());
                }

                return new SuccessResponse($"Changed the lighting settings {path}.", readBack);
            });
        }

        private static LightingSettings Create(Transaction transaction)
        {
            string path = AssetFiles.PathForNew(AssetDatabase.GenerateUniqueAssetPath($"{Bakes.FolderOf(SceneManager.GetActiveScene())}Settings.lighting"), ".lighting");
            var settings = new LightingSettings();
            AssetFiles.Create(settings, path, transaction);
            return settings;
        }
    }
}
