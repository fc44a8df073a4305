#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace UnityMcpNative.Tools
{
    internal enum PipelineKind { BuiltIn, Universal, HighDefinition, Custom }

    /// <summary>The active render pipeline, its asset's settings, and the quality level that chooses it.</summary>
    internal static class Pipelines
    {
        private const string QualityFile = "ProjectSettings/QualitySettings.asset";

        private static readonly string[] ShownOfUniversal =
        {
            "renderScale", "shadowDistance", "shadowCascadeCount", "supportsSoftShadows", "mainLightShadowmapResolution", "msaaSampleCount",
            "supportsHDR", "supportsCameraDepthTexture", "supportsCameraOpaqueTexture", "maxAdditionalLightsCount",
        };

        /// <summary>URP's fields for the properties that have no public setter, or one that accepts any number.</summary>
        private static readonly Dictionary<string, string> UniversalFields = new Dictionary<string, string>
        {
            [Names.Bare("supportsSoftShadows")] = "m_SoftShadowsSupported",
            [Names.Bare("msaaSampleCount")] = "m_MSAA",
        };

        /// <summary>
        /// URP checks these only in its setters and its Inspector. Its fields take any number, with which it then throws in
        /// every frame, or allocates more video memory than there is.
        /// </summary>
        private static readonly Dictionary<string, (float Min, float Max)> UniversalRanges = new Dictionary<string, (float, float)>
        {
            [Names.Bare("renderScale")] = (0.1f, 3),
            [Names.Bare("shadowDistance")] = (0, float.PositiveInfinity),
            [Names.Bare("shadowCascadeCount")] = (1, 4),
            [Names.Bare("colorGradingLutSize")] = (16, 65),
        };

        /// <summary>Null stands for the built-in pipeline.</summary>
        public static RenderPipelineAsset? Asset => GraphicsSettings.currentRenderPipeline is { } asset && asset != null ? asset : null;

        public static PipelineKind Kind
        {
            get
            {
                for (Type? type = Asset?.GetType(); type != null; type = type.BaseType)
                {
                    if (type.Name is "UniversalRenderPipelineAsset" or "HDRenderPipelineAsset")
                        return type.Name == "HDRenderPipelineAsset" ? PipelineKind.HighDefinition : PipelineKind.Universal;
                }

                return Asset is null ? PipelineKind.BuiltIn : PipelineKind.Custom;
            }
        }

        [ToolAction(typeof(ManageGraphics), "ping", ReadOnly = true)]
        public static SuccessResponse Ping() => new SuccessResponse($"The render pipeline is {Kind}.", new
        {
            pipeline = Kind.ToString(),
            pipelineName = Asset?.name ?? "Built-in",
            hasVolumeSystem = RequiredPackages.Has("com.unity.render-pipelines.core"),
            hasURP = RequiredPackages.Has(RendererFeatures.Package),
            hasHDRP = RequiredPackages.Has("com.unity.render-pipelines.high-definition"),
        });

        [ToolAction(typeof(ManageGraphics), "pipeline_get_info", ReadOnly = true)]
        public static SuccessResponse Info()
        {
            JObject data = DescribeQuality();
            (data["qualityLevels"], data["colorSpace"]) = (new JArray(QualitySettings.names), QualitySettings.activeColorSpace.ToString());
            data["settings"] = Kind == PipelineKind.Universal ? SettingsOf(Asset!) : null;
            return new SuccessResponse($"The render pipeline is {Kind}.", data);
        }

        [ToolAction(typeof(ManageGraphics), "pipeline_set_quality")]
        public static SuccessResponse SetQuality([ToolParameter("The quality level's name or index.", ShownAs = typeof(string))] JToken level) => Transaction.Run("Set Quality Level", transaction =>
        {
            AssetFiles.RequireUnlocked(QualityFile);
            Object settings = OutsideChanges.CatchUp(StoredProperties.Settings(QualityFile));
            int index = LevelNamed(Values.To<string>(level, nameof(level)));
            transaction.Record(settings);
            QualitySettings.SetQualityLevel(index, true);
            Undo.FlushUndoRecordObjects();
            AssetFiles.SaveIfDirty(settings);
            return new SuccessResponse($"The Editor uses the quality level {QualitySettings.names[QualitySettings.GetQualityLevel()]}. A build starts with its platform's default level.", DescribeQuality());
        });

        [ToolAction(typeof(ManageGraphics), "pipeline_get_settings", ReadOnly = true)]
        public static SuccessResponse GetSettings()
        {
            RenderPipelineAsset asset = RequireAsset();
            return new SuccessResponse($"The settings of '{asset.name}'. manage_properties reads any others.", new { assetPath = AssetDatabase.GetAssetPath(asset), settings = SettingsOf(asset) });
        }

        [ToolAction(typeof(ManageGraphics), "pipeline_set_settings")]
        public static SuccessResponse SetSettings(JObject settings)
        {
            RenderPipelineAsset asset = RequireAsset();
            List<JProperty> values = Changes.RequireAny(settings).Properties().Select(value => Kind == PipelineKind.Universal ? ForUniversal(value) : value).ToList();
            return Transaction.Run("Set Pipeline Settings", transaction =>
            {
                StoredProperties.Write(asset, values, transaction);
                JObject data = Changes.Report("changed", Properties.ReadAgain(asset, settings));
                data["assetPath"] = AssetDatabase.GetAssetPath(asset);
                return new SuccessResponse($"Changed '{asset.name}'. Other quality levels may use other assets.", data);
            });
        }

        private static RenderPipelineAsset RequireAsset() => Asset ?? throw new ToolException(
            "unsupported", $"The built-in render pipeline has no settings asset. Use manage_properties on {QualityFile} or ProjectSettings/GraphicsSettings.asset.");

        private static JObject SettingsOf(RenderPipelineAsset asset) =>
            Properties.Read(asset, Kind == PipelineKind.Universal ? ShownOfUniversal.Where(name => Members.Find(asset.GetType(), name) != null) : null);

        private static JProperty ForUniversal(JProperty value)
        {
            if (UniversalRanges.TryGetValue(Names.Bare(value.Name), out (float Min, float Max) range))
                Ranges.Require(value.Name, Values.To<float>(value.Value, value.Name), range.Min, range.Max);
            return new JProperty(UniversalFields.GetValueOrDefault(Names.Bare(value.Name), value.Name), value.Value);
        }

        private static int LevelNamed(string level)
        {
            string[] names = QualitySettings.names;
            if (Names.Match(level, names) is { } name)
                return Array.IndexOf(names, name);
            return int.TryParse(level, NumberStyles.None, CultureInfo.InvariantCulture, out int index) && index < names.Length
                ? index
                : throw new ToolException("not_found", $"There is no quality level '{Resolver.Shortened(level)}'. Give 0 to {names.Length - 1}, or one of: {string.Join(", ", names)}.");
        }

        private static JObject DescribeQuality() => new JObject
        {
            ["pipeline"] = Kind.ToString(),
            ["qualityLevel"] = QualitySettings.GetQualityLevel(),
            ["qualityLevelName"] = QualitySettings.names.ElementAtOrDefault(QualitySettings.GetQualityLevel()),
            ["pipelineAssetPath"] = Asset is { } asset ? AssetDatabase.GetAssetPath(asset) : null,
        };
    }
}
