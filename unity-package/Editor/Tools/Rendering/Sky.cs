#nullable enable
using System;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;

namespace UnityMcpNative.Tools
{
    /// <summary>The Environment tab of the Lighting window: the active scene's sky, ambient light, fog, reflections and sun.</summary>
    internal static class Sky
    {
        /// <summary>The API's name and type for this differ between versions of Unity.</summary>
        private const string CubemapField = "m_CustomReflection";

        [ToolAction(typeof(ManageGraphics), "skybox_get", ReadOnly = true)]
        public static SuccessResponse Get() => new SuccessResponse(
            "The active scene's environment.", new { skybox = Skybox(), ambient = Ambient(), fog = Fog(), reflection = Reflection(), sun = Sun() });

        [ToolAction(typeof(ManageGraphics), "skybox_set_material", Undoable = true)]
        public static SuccessResponse SetMaterial([ToolParameter("A material's path, GUID or name.")] string? material = null, string? path = null) =>
            Set("skybox", Changes.Given((nameof(RenderSettings.skybox), material ?? path)), "of material and path", Skybox);

        [ToolAction(typeof(ManageGraphics), "skybox_set_properties")]
        public static SuccessResponse SetProperties([ToolParameter("The values to set, by name.")] JObject properties)
        {
            Material? material = RenderSettings.skybox;
            if (material == null)
                throw new ToolException("not_found", "The scene has no skybox. Make a material with manage_material, and assign it with skybox_set_material.");
            return Transaction.Run("Set Skybox Properties", transaction =>
            {
                // A material that is not an asset is saved with the scene.
                if (!EditorUtility.IsPersistent(material))
                    transaction.Touch(Unsupported.GetRenderSettings());
                return new SuccessResponse($"Changed the material '{material.name}'.", Changes.Report("set", Materials.Write(material, Changes.RequireAny(properties), transaction)));
            });
        }

        [ToolAction(typeof(ManageGraphics), "skybox_set_ambient", Undoable = true)]
        public static SuccessResponse SetAmbient(
            [ToolParameter("Where ambient light comes from. Flat uses color, Trilight all three colours, and Skybox the intensity.")] AmbientMode? ambient_mode = null,
            [ToolParameter("For the sky, another name for ambient_mode, fog_mode or reflection_mode.")] JToken? mode = null,
            [ToolParameter("The ambient colour, which is the sky's in Trilight mode, or the fog's colour.", ShownAs = typeof(double[]))] JToken? color = null,
            [ToolParameter("The ambient colour at the horizon.", ShownAs = typeof(double[]))] JToken? equator_color = null,
            [ToolParameter("The ambient colour from below.", ShownAs = typeof(double[]))] JToken? ground_color = null,
            [ToolParameter("The strength of the sky's ambient light, from 0 to 8, or of reflections, from 0 to 1.")] float? intensity = null)
        {
            Ranges.Require(nameof(intensity), intensity, 0, 8);
            JObject values = Changes.Given(
                (nameof(RenderSettings.ambientMode), ambient_mode?.ToString() ?? mode), (nameof(RenderSettings.ambientSkyColor), color), (nameof(RenderSettings.ambientEquatorColor), equator_color),
                (nameof(RenderSettings.ambientGroundColor), ground_color), (nameof(RenderSettings.ambientIntensity), intensity));
            return Set("ambient light", values, "of ambient_mode, color, equator_color, ground_color and intensity", Ambient, () =>
                (equator_color ?? ground_color) != null && RenderSettings.ambientMode != AmbientMode.Trilight ? "equator_color and ground_color show only if ambient_mode is Trilight."
                : color != null && RenderSettings.ambientMode == AmbientMode.Skybox && RenderSettings.skybox != null ? "color shows only if ambient_mode is Flat or Trilight."
                : intensity != null && RenderSettings.ambientMode != AmbientMode.Skybox ? "intensity shows only if ambient_mode is Skybox."
                : null);
        }

        [ToolAction(typeof(ManageGraphics), "skybox_set_fog", Undoable = true)]
        public static SuccessResponse SetFog(
            [ToolParameter("Whether the scene has fog.")] bool? fog_enabled = null,
            [ToolParameter("Linear fog uses fog_start and fog_end, and the others use fog_density.")] FogMode? fog_mode = null,
            JToken? mode = null,
            [ToolParameter("The fog's colour.", ShownAs = typeof(double[]))] JToken? fog_color = null,
            JToken? color = null,
            [ToolParameter("The density of exponential fog, from 0 to 1.")] float? fog_density = null,
            [ToolParameter("The distance at which linear fog begins.")] float? fog_start = null,
            [ToolParameter("The distance at which linear fog hides everything.")] float? fog_end = null)
        {
            Ranges.Require(nameof(fog_density), fog_density, 0, 1);
            JObject values = Changes.Given(
                (nameof(RenderSettings.fog), fog_enabled), (nameof(RenderSettings.fogMode), fog_mode?.ToString() ?? mode), (nameof(RenderSettings.fogColor), fog_color ?? color),
                (nameof(RenderSettings.fogDensity), fog_density), (nameof(RenderSettings.fogStartDistance), fog_start), (nameof(RenderSettings.fogEndDistance), fog_end));
            return Set("fog", values, "of fog_enabled, fog_mode, fog_color, fog_density, fog_start and fog_end", Fog, () =>
                fog_enabled == null && !RenderSettings.fog ? "The fog is off until fog_enabled is true."
                : (fog_start ?? fog_end) != null && RenderSettings.fogMode != FogMode.Linear ? "fog_start and fog_end show only if fog_mode is Linear."
                : fog_density != null && RenderSettings.fogMode == FogMode.Linear ? "fog_density does not show while fog_mode is Linear."
                : null);
        }

        [ToolAction(typeof(ManageGraphics), "skybox_set_reflection", Undoable = true)]
        public static SuccessResponse SetReflection(
            float? intensity = null,
            [ToolParameter("How often reflections show other reflections, from 1 to 5.")] int? bounces = null,
            [ToolParameter("Whether reflections show the sky or the cubemap in path.")] DefaultReflectionMode? reflection_mode = null,
            JToken? mode = null,
            int? resolution = null,
            [ToolParameter("The path of the asset: a new volume profile, the skybox's material or a cubemap.")] string? path = null)
        {
            Ranges.Require(nameof(intensity), intensity, 0, 1);
            Ranges.Require(nameof(bounces), bounces, 1, 5);
            Ranges.RequireCubemapSize(resolution);
            JObject values = Changes.Given(
                (nameof(RenderSettings.reflectionIntensity), intensity), (nameof(RenderSettings.reflectionBounces), bounces),
                (nameof(RenderSettings.defaultReflectionMode), reflection_mode?.ToString() ?? mode), (nameof(RenderSettings.defaultReflectionResolution), resolution));

            // The field takes any texture, but only a cubemap can be reflected.
            if (path != null)
                values[CubemapField] = Resolver.Describe(Values.To<Cubemap?>(path, nameof(path)));
            return Set("reflections", values, "of intensity, bounces, reflection_mode, resolution and path", Reflection, () =>
                path != null && RenderSettings.defaultReflectionMode != DefaultReflectionMode.Custom ? "The cubemap shows only if reflection_mode is Custom." : null);
        }

        [ToolAction(typeof(ManageGraphics), "skybox_set_sun", Undoable = true)]
        public static SuccessResponse SetSun(string target)
        {
            var light = (Light)Resolver.Component(Resolver.GameObject(target), typeof(Light).FullName!);
            return light.type == LightType.Directional
                ? Set("sun", Changes.Given((nameof(RenderSettings.sun), Resolver.Describe(light))), "target", Sun)
                : throw Refusals.Invalid($"'{Resolver.PathOf(light.gameObject)}' is a {light.type} light. The sun must be a Directional one.");
        }

        /// <param name="whyUnseen">Says why a value that was set does not show, or returns null.</param>
        private static SuccessResponse Set(string part, JObject values, string choices, Func<object?> describe, Func<string?>? whyUnseen = null) =>
            Transaction.Run($"Set {part}", transaction =>
            {
                Properties.Write(Unsupported.GetRenderSettings(), Changes.RequireAny(values, choices), transaction);
                if (whyUnseen?.Invoke() is { } reason)
                    transaction.Note(reason);
                if (Pipelines.Kind == PipelineKind.HighDefinition)
                    transaction.Note("HDRP takes its sky and fog from the effects of a volume, and not from these settings.");
                return new SuccessResponse($"Set the active scene's {part}.", describe());
            });

        private static object? Skybox()
        {
            Material? material = RenderSettings.skybox;
            return material == null ? null : new
            {
                material.name,
                shader = material.shader == null ? null : material.shader.name,
                path = AssetDatabase.GetAssetPath(material),
                properties = Properties.Read(material, Materials.NamesIn(material.shader!)),
            };
        }

        private static JObject Ambient() => Shown(
            ("mode", RenderSettings.ambientMode), ("skyColor", RenderSettings.ambientSkyColor), ("equatorColor", RenderSettings.ambientEquatorColor),
            ("groundColor", RenderSettings.ambientGroundColor), ("intensity", RenderSettings.ambientIntensity));

        private static JObject Fog() => Shown(
            ("enabled", RenderSettings.fog), ("mode", RenderSettings.fogMode), ("color", RenderSettings.fogColor), ("density", RenderSettings.fogDensity),
            ("startDistance", RenderSettings.fogStartDistance), ("endDistance", RenderSettings.fogEndDistance));

        private static JObject Reflection()
        {
            JObject shown = Shown(
                ("intensity", RenderSettings.reflectionIntensity), ("bounces", RenderSettings.reflectionBounces),
                ("mode", RenderSettings.defaultReflectionMode), ("resolution", RenderSettings.defaultReflectionResolution));
            shown["customCubemap"] = (Properties.Read(Unsupported.GetRenderSettings(), new[] { CubemapField })[CubemapField] as JObject)?["path"];
            return shown;
        }

        private static object? Sun() => RenderSettings.sun is { } sun && sun != null ? new { name = Resolver.Shortened(sun.name), instanceID = ObjectIds.Of(sun.gameObject) } : null;

        private static JObject Shown(params (string Name, object Value)[] values) => new JObject(values.Select(each => new JProperty(each.Name, Values.Show(each.Value))));
    }
}
