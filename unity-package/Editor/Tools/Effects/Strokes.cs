#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Holds what lines and trails share. Their members have the same names, but no base class declares them.</summary>
    internal static class Strokes
    {
        public static SuccessResponse Set<T>(EffectTarget which, JToken? properties, params EffectSettings[] groups) where T : Renderer =>
            which.Change<T>((stroke, transaction) => Write(stroke, EffectSettings.AtLeastOne(properties, groups), transaction));

        public static SuccessResponse SetMaterial<T>(EffectTarget which, string? material) where T : Renderer => which.Change<T>((stroke, transaction) =>
        {
            if (material != null)
                return Write(stroke, new JObject { [nameof(material)] = material }, transaction);

            stroke.sharedMaterial = null;
            EffectMaterials.GiveToNew(stroke, transaction);
            return new EffectMembers(stroke).Read(new[] { nameof(material) });
        });

        public static JObject Write(Renderer stroke, JObject settings, Transaction transaction)
        {
            var members = new EffectMembers(stroke);
            List<JProperty> values = settings.Properties().SelectMany(setting => Expand(setting, fadesOut: stroke is TrailRenderer)).ToList();

            // A new curve has one key for both ends. Setting the end to its own width gives it a key, so that the start can change alone.
            if (values.Exists(value => value.Name == "start_width") && !values.Exists(value => value.Name is "widthCurve" or "width_curve" or "end_width"))
                values.InsertRange(0, members.Read(new[] { "endWidth" }).Properties());
            members.Write(values, transaction);
            return members.Read(settings.Properties().SelectMany(setting => setting.Name switch
            {
                "width" => new[] { "startWidth", "endWidth" },
                "color" => new[] { "startColor", "endColor" },
                var name => new[] { name },
            }));
        }

        public static JObject Read<TOwn>(Renderer stroke) where TOwn : EffectSettings => new EffectMembers(stroke).Read(
            EffectSettings.NamesOf<TOwn>()
                .Concat(EffectSettings.NamesOf<StrokeWidthSettings>())
                .Concat(EffectSettings.NamesOf<StrokeColorSettings>())
                .Concat(EffectSettings.NamesOf<StrokeStyleSettings>())
                .Concat(EffectSettings.NamesOf<EffectRendererSettings>())
                .Where(name => name is not ("width" or "color"))
                .Prepend("positionCount"));

        /// <summary>One width or colour replaces the whole curve or gradient, because setting both ends would leave the keys between them.</summary>
        private static JProperty[] Expand(JProperty setting, bool fadesOut)
        {
            if (setting.Name is "width" or "start_width" or "end_width" or "width_multiplier" && Values.To<float>(setting.Value, setting.Name) < 0)
                throw Values.Invalid(setting.Name, setting.Value, "0 or more");

            return setting.Name switch
            {
                "width" => new[] { new JProperty("widthMultiplier", 1), new JProperty("widthCurve", setting.Value) },
                "color" when fadesOut => new[] { new JProperty("gradient", new JObject { ["startColor"] = setting.Value, ["endAlpha"] = 0 }) },
                "color" => new[] { new JProperty("gradient", new JObject { ["startColor"] = setting.Value }) },
                _ => new[] { setting },
            };
        }
    }
}
