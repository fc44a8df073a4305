#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Resources;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityMcpNative.Tools
{
    /// <summary>
    /// Edits the features of a URP renderer. URP has no public API for that, so this uses the serialized fields that its Inspector
    /// uses, and needs no reference to the package.
    /// </summary>
    internal static class RendererFeatures
    {
        public const string Package = "com.unity.render-pipelines.universal";

        private const string FeatureBase = "UnityEngine.Rendering.Universal.ScriptableRendererFeature";
        private const string ActiveField = "m_Active";
        private const string SettingsField = "settings";

        [ToolAction(typeof(ManageGraphics), "feature_list", ReadOnly = true)]
        public static SuccessResponse List(
            PageParameters paging,
            [ToolParameter("Which renderer of the URP asset is meant. By default, its default renderer.")] int? renderer_index = null)
        {
            Object renderer = RendererAt(renderer_index);
            List<Object?> features = FeaturesOf(renderer).Items;
            Page page = Page.OfRange(features.Count, paging.page_size, paging.cursor, index => Describe(features[index], index, withProperties: true));
            JObject data = page.ToData("features");
            data["rendererPath"] = AssetDatabase.GetAssetPath(renderer);
            return new SuccessResponse($"Features of '{renderer.name}': {page.Summary}", data);
        }

        [ToolAction(typeof(ManageGraphics), "feature_add")]
        public static SuccessResponse Add(
            [ToolParameter("The feature's type, such as RenderObjects. The start of its name is enough.")] string? feature_type = null,
            [ToolParameter("Another name for feature_type.", Listed = false)] string? type = null,
            string? name = null,
            JObject? properties = null,
            string? material = null,
            int? renderer_index = null) => Change("Add Renderer Feature", renderer_index, (renderer, features, transaction) =>
        {
            Type chosen = TypesFor(renderer).Named(feature_type ?? type ?? throw new ToolException("missing_argument", "feature_add needs feature_type."));
            if (AttributeOf(chosen, "DisallowMultipleRendererFeature") != null && features.Items.Any(other => other?.GetType() == chosen))
                throw new ToolException("already_exists", $"A renderer can have only one {chosen.Name}, and '{renderer.name}' has it. Change it with feature_configure.");

            Object feature = features.Add(chosen, string.IsNullOrWhiteSpace(name) ? chosen.Name : name!, HideFlags.None, transaction);
            JObject values = properties ?? new JObject();
            if (material != null)
                values[MaterialPathOf(chosen)] = material;
            JObject data = Describe(feature, features.Items.Count - 1, withProperties: false);
            data["values"] = Write(feature, values, features, transaction);
            return new SuccessResponse($"Added '{feature.name}' to '{renderer.name}'.", data);
        });

        [ToolAction(typeof(ManageGraphics), "feature_configure")]
        public static SuccessResponse Configure(FeatureChoice choice, JObject? properties = null, JObject? settings = null) =>
            Change("Configure Renderer Feature", choice.renderer_index, (_, features, transaction) =>
            {
                var values = new JObject();
                foreach (JProperty value in new[] { settings, properties }.SelectMany(given => given?.Properties() ?? Enumerable.Empty<JProperty>()))
                    values[value.Name] = value.Value;
                Object feature = choice.FeatureIn(features.Items);
                return new SuccessResponse($"Changed '{feature.name}'.", Changes.Report("changed", Write(feature, Changes.RequireAny(values), features, transaction)));
            });

        [ToolAction(typeof(ManageGraphics), "feature_toggle")]
        public static SuccessResponse Toggle(FeatureChoice choice, [ToolParameter("Whether the feature runs. The default is true.")] bool active = true) =>
            Change("Toggle Renderer Feature", choice.renderer_index, (_, features, transaction) =>
            {
                Object feature = choice.FeatureIn(features.Items);
                Write(feature, new JObject { [ActiveField] = active }, features, transaction);
                return new SuccessResponse($"'{feature.name}' is {(active ? "on" : "off")}.", Describe(feature, features.Items.IndexOf(feature), withProperties: false));
            });

        [ToolAction(typeof(ManageGraphics), "feature_remove")]
        public static SuccessResponse Remove(FeatureChoice choice) => Change("Remove Renderer Feature", choice.renderer_index, (renderer, features, transaction) =>
        {
            int index = choice.IndexIn(features.Items);
            Object? feature = features.Items[index];
            features.RemoveAt(index, transaction);

            // The destroyed feature's C# object may still hold materials and render textures.
            if (feature == null)
                (feature as IDisposable)?.Dispose();
            return new SuccessResponse($"Removed feature {index} of '{renderer.name}'.", Outline(features));
        });

        [ToolAction(typeof(ManageGraphics), "feature_reorder")]
        public static SuccessResponse Reorder([ToolParameter("The features' present indices, in the new order.")] int[] order, int? renderer_index = null) =>
            Change("Reorder Renderer Features", renderer_index, (renderer, features, transaction) =>
            {
                int count = features.Items.Count;
                if (!order.OrderBy(index => index).SequenceEqual(Enumerable.Range(0, count)))
                    throw Refusals.Invalid($"order must hold the index of each of the {count} features once, counted from 0. feature_list shows them.");
                features.Reorder(order, transaction);
                return new SuccessResponse($"Reordered the features of '{renderer.name}'.", Outline(features));
            });

        private static SuccessResponse Change(string undoName, int? rendererIndex, Func<Object, SubAssetList, Transaction, SuccessResponse> change) => Transaction.Run(undoName, transaction =>
        {
            Object renderer = RendererAt(rendererIndex);
            bool isAsset = EditorUtility.IsPersistent(renderer);
            renderer = isAsset ? StoredProperties.ReadyToWrite(renderer) : renderer;
            SuccessResponse reply = change(renderer, FeaturesOf(renderer), transaction);
            if (isAsset)
                AssetFiles.Save(renderer);
            return reply;
        });

        private static SubAssetList FeaturesOf(Object renderer) => new SubAssetList(renderer, "m_RendererFeatures", "m_RendererFeatureMap");

        private static Object RendererAt(int? wanted)
        {
            if (Pipelines.Kind != PipelineKind.Universal)
            {
                RequiredPackages.Require(Package);
                throw new ToolException("unsupported", $"Renderer features need URP, but the render pipeline is {Pipelines.Kind}. Assign a URP asset in the Graphics or Quality settings.");
            }

            Object pipeline = Pipelines.Asset!;
            List<Object?> renderers = new SubAssetList(pipeline, "m_RendererDataList").Items;
            int index = wanted ?? Read<int>(pipeline, "m_DefaultRendererIndex");
            return renderers.ElementAtOrDefault(index) ?? throw new ToolException(
                "not_found", $"'{pipeline.name}' has no renderer at index {index}. Its list has: {string.Join(", ", renderers.Select((each, at) => $"{at} {each?.name ?? "(missing)"}"))}.");
        }

        private static TypeChoice TypesFor(Object renderer)
        {
            bool Fits(Type type) => AttributeOf(type, "SupportedOnRendererAttribute") is not { } limit
                || limit.GetType().GetProperty("rendererTypes")?.GetValue(limit) is not Type[] supported || supported.Any(each => each.IsInstanceOfType(renderer));

            return new TypeChoice("renderer feature", Resolver.Type(FeatureBase, typeof(ScriptableObject)), Fits) { AcceptsStart = true };
        }

        private static object? AttributeOf(Type type, string name) => Array.Find(type.GetCustomAttributes(inherit: true), each => each.GetType().Name == name);

        private static string MaterialPathOf(Type type)
        {
            static IEnumerable<FieldInfo> Saved(Type holder) => Members.FieldsOf(holder).Where(field => (field.IsPublic && !field.IsNotSerialized) || field.IsDefined(typeof(SerializeField)));

            List<string> paths = Saved(type)
                .SelectMany(field => Names.Bare(field.Name) == Names.Bare(SettingsField) ? Saved(field.FieldType).Select(inner => ($"{field.Name}.{inner.Name}", inner.FieldType)) : new[] { (field.Name, field.FieldType) })
                .Where(each => each.Item2 == typeof(Material)).Select(each => each.Item1).ToList();
            return paths.Count == 1 ? paths[0] : throw Refusals.Invalid(paths.Count == 0
                ? $"{type.Name} has no field for a material. Leave material out."
                : $"{type.Name} has several materials. Leave material out, and name one in properties: {string.Join(", ", paths)}.");
        }

        /// <summary>Most features keep their values in a field named settings, which the caller may leave out of a name.</summary>
        private static JObject Write(Object feature, JObject values, SubAssetList features, Transaction transaction)
        {
            List<JProperty> placed;
            using (var source = new PropertyTarget(feature, null))
            {
                bool IsSetting(IReadOnlyList<string> steps) => steps.Count > 0
                    && source.Root.Child(steps[0], mayAppend: false) is null && source.Root.Child(SettingsField, mayAppend: false)?.Child(steps[0], mayAppend: false) != null;
                placed = values.Properties().Select(value => IsSetting(new PropertyPath(value.Name).Steps) ? new JProperty($"{SettingsField}.{value.Name}", value.Value) : value).ToList();
            }

            return features.Stores(feature) ? Properties.Write(feature, placed, transaction) : StoredProperties.Write(feature, placed, transaction);
        }

        private static T Read<T>(Object owner, string field) => Properties.Read(owner, new[] { field }).Value<T>(field)!;

        private static JObject Outline(SubAssetList features) => new JObject { ["features"] = new JArray(features.Items.Select((feature, index) => Describe(feature, index, withProperties: false))) };

        private static JObject Describe(Object? feature, int index, bool withProperties)
        {
            if (feature == null)
                return new JObject { ["index"] = index, ["isMissing"] = true };

            var shown = new JObject { ["index"] = index, ["name"] = Resolver.Shortened(feature.name), ["type"] = feature.GetType().Name, ["isActive"] = Read<bool>(feature, ActiveField) };
            if (withProperties)
                (shown["instanceID"], shown["properties"]) = (ObjectIds.Of(feature), new JObject(Properties.Read(feature).Properties().Where(each => each.Name is not (ActiveField or "m_Name" or "m_Enabled"))));
            return shown;
        }
    }

    [McpForUnityResource("renderer_features", Uri = "mcpforunity://pipeline/renderer-features", Description = "The features of URP's default renderer.")]
    internal static class RendererFeaturesResource
    {
        public static SuccessResponse HandleCommand(Parameters args) => Pipelines.Kind == PipelineKind.Universal
            ? RendererFeatures.List(args)
            : new SuccessResponse($"Only URP has renderer features, and the render pipeline is {Pipelines.Kind}.", new { features = new JArray(), total = 0 });

        public sealed class Parameters : PageParameters { }
    }
}
