#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.Rendering;
using UnityMcpNative.Tools;

namespace UnityMcpNative.Volumes
{
    /// <summary>The effects in a profile, such as Bloom. A parameter of an effect counts only while it is overridden.</summary>
    internal static class Effects
    {
        private const string ValueField = "m_Value";
        private const string OverrideSuffix = ".overrideState";

        /// <summary>A project may have both pipelines, which give their effects the same names.</summary>
        private static TypeChoice Available
        {
            get
            {
                string? other = Pipelines.Kind switch
                {
                    PipelineKind.Universal => "UnityEngine.Rendering.HighDefinition",
                    PipelineKind.HighDefinition => "UnityEngine.Rendering.Universal",
                    _ => null,
                };
                return new TypeChoice("effect", typeof(VolumeComponent), type => other is null || type.Namespace != other);
            }
        }

        [ToolAction(typeof(ManageGraphics), "volume_list_effects", ReadOnly = true)]
        public static SuccessResponse List(PageParameters paging)
        {
            Page page = Page.Of(Available.Types, paging.page_size, paging.cursor, type => new JObject { ["name"] = type.Name, ["fullName"] = type.FullName, ["ns"] = type.Namespace });
            return new SuccessResponse($"Effects that a volume can have: {page.Summary}", page.ToData("effects"));
        }

        [ToolAction(typeof(ManageGraphics), "volume_add_effect")]
        public static SuccessResponse Add(
            [ToolParameter("The effect's type, such as Bloom.")] string effect,
            string? target = null,
            string? profile_path = null,
            [ToolParameter("The effect's values by name, each of which becomes an override. {\"intensity.overrideState\": false} ends one, and active switches the whole effect.")] JObject? parameters = null) =>
            Change("Add Volume Effect", target, profile_path, (profile, transaction) =>
            {
                Type type = Available.Named(effect);
                if (Find(profile, type) != null)
                    throw new ToolException("already_exists", $"The profile has {type.Name} already. Change it with volume_set_effect.");

                VolumeComponent added = AddTo(profile, type, transaction);
                JObject data = Write(added, parameters ?? new JObject(), transaction);
                data["parameters"] = new JArray(ParametersOf(added).Select(field => field.Name));
                SceneVolumes.NoteIfUnseen(transaction);
                return new SuccessResponse($"Added {type.Name}.", data);
            });

        [ToolAction(typeof(ManageGraphics), "volume_set_effect")]
        public static SuccessResponse Set(string effect, JObject parameters, string? target = null, string? profile_path = null) =>
            Change("Set Volume Effect", target, profile_path, (profile, transaction) =>
            {
                VolumeComponent found = profile.components[IndexOf(profile, effect)];
                return new SuccessResponse($"Changed {found.GetType().Name}.", Write(found, Changes.RequireAny(parameters), transaction));
            });

        [ToolAction(typeof(ManageGraphics), "volume_remove_effect")]
        public static SuccessResponse Remove(string effect, string? target = null, string? profile_path = null) =>
            Change("Remove Volume Effect", target, profile_path, (profile, transaction) =>
            {
                int index = IndexOf(profile, effect);
                string name = profile.components[index].GetType().Name;
                ListOf(profile).RemoveAt(index, transaction);
                return new SuccessResponse($"Removed {name}.", new { effect = name });
            });

        /// <summary>Applies one item of volume_create's effects, to the profile's effect of that type or to a new one.</summary>
        public static JObject Apply(VolumeProfile profile, JObject? described, Transaction transaction)
        {
            Type type = Available.Named(Values.To<string>(described?["type"] ?? throw Refusals.Invalid("Each of effects needs a type, as in {\"type\": \"Bloom\", \"intensity\": 2}."), "type"));
            var values = new JObject(described.Properties().Where(value => value.Name is not ("type" or "parameters")));
            if (described["parameters"] is { } nested && !Values.IsNull(nested))
                values.Merge(Values.Map(nested, "parameters"), new JsonMergeSettings { MergeArrayHandling = MergeArrayHandling.Replace });
            return Write(Find(profile, type) ?? AddTo(profile, type, transaction), values, transaction);
        }

        public static JArray Describe(VolumeProfile? profile) => new JArray(PresentIn(profile).Select(effect =>
        {
            List<string> overridden = ParametersOf(effect).Where(field => field.GetValue(effect) is VolumeParameter { overrideState: true }).Select(field => field.Name).ToList();
            JObject held = Properties.Read(effect, overridden.Select(name => $"{name}.{ValueField}"));
            return new JObject
            {
                ["type"] = effect.GetType().Name,
                ["active"] = effect.active,
                ["overridden_params"] = new JArray(overridden),
                ["values"] = new JObject(held.Properties().Select(value => new JProperty(value.Name.Split('.')[0], value.Value))),
            };
        }));

        private static SuccessResponse Change(string undoName, string? target, string? path, Func<VolumeProfile, Transaction, SuccessResponse> change) =>
            Transaction.Run(undoName, transaction => Profiles.Change(Profiles.Chosen(target, path, transaction), transaction, profile => change(profile, transaction)));

        private static SubAssetList ListOf(VolumeProfile profile) => new SubAssetList(profile, nameof(profile.components));

        private static VolumeComponent AddTo(VolumeProfile profile, Type type, Transaction transaction) =>
            (VolumeComponent)ListOf(profile).Add(type, type.Name, HideFlags.HideInInspector | HideFlags.HideInHierarchy, transaction);

        private static IEnumerable<VolumeComponent> PresentIn(VolumeProfile? profile) => profile == null ? Enumerable.Empty<VolumeComponent>() : profile.components.Where(each => each != null);

        private static VolumeComponent? Find(VolumeProfile profile, Type type) => PresentIn(profile).FirstOrDefault(each => each.GetType() == type);

        private static int IndexOf(VolumeProfile profile, string name)
        {
            List<VolumeComponent> named = PresentIn(profile).Where(each => TypeChoice.IsNamed(each.GetType(), name)).ToList();
            VolumeComponent? found = named.Count > 1 ? Find(profile, Available.Named(name)) : named.FirstOrDefault();
            string present = string.Join(", ", PresentIn(profile).Select(each => each.GetType().Name).DefaultIfEmpty("none"));
            return found != null
                ? profile.components.IndexOf(found)
                : throw new ToolException("not_found", $"The profile has no effect '{Resolver.Shortened(name)}'. It has: {present}. volume_add_effect adds one.");
        }

        private static List<FieldInfo> ParametersOf(VolumeComponent effect) => Members.FieldsOf(effect.GetType())
            .Where(field => typeof(VolumeParameter).IsAssignableFrom(field.FieldType) && !field.IsInitOnly && !field.IsNotSerialized && (field.IsPublic || field.IsDefined(typeof(SerializeField)))).ToList();

        private static JObject Write(VolumeComponent effect, JObject values, Transaction transaction)
        {
            List<FieldInfo> fields = ParametersOf(effect);
            var writes = new List<JProperty>();
            var pathOfName = new Dictionary<string, string>();
            foreach (JProperty value in values.Properties())
            {
                bool isSwitch = value.Name.EndsWith(OverrideSuffix, StringComparison.OrdinalIgnoreCase);
                string wanted = isSwitch ? value.Name[..^OverrideSuffix.Length] : value.Name;
                if (Names.Match(wanted, fields.ConvertAll(field => field.Name)) is not { } name)
                {
                    // The effect may also have plain fields, as active is one.
                    if (Members.Find(effect.GetType(), wanted) is not FieldInfo)
                        throw new ToolException("not_found", $"{effect.GetType().Name} has no parameter '{Resolver.Shortened(wanted)}'. It has: {string.Join(", ", fields.Select(field => field.Name))}.");
                    writes.Add(value);
                }
                else if (isSwitch)
                {
                    writes.Add(new JProperty(name + OverrideSuffix, value.Value));
                }
                else
                {
                    writes.Add(new JProperty(name + OverrideSuffix, true));
                    writes.Add(new JProperty($"{name}.{ValueField}", Checked(fields.Find(field => field.Name == name)!.GetValue(effect), value)));
                }

                pathOfName[value.Name] = writes[^1].Name;
            }

            JObject readBack = Properties.Write(effect, writes, transaction);
            JObject data = Changes.Report("set", new JObject(pathOfName.Select(each => new JProperty(each.Key, readBack[each.Value]))));
            data["effect"] = effect.GetType().Name;
            return data;
        }

        /// <summary>A parameter's limits and its HDR mark are public fields, which many parameter classes declare without sharing a base class.</summary>
        private static JToken Checked(object? parameter, JProperty value)
        {
            object? Field(string name) => parameter?.GetType().GetField(name)?.GetValue(parameter);
            float? Limit(string name) => Field(name) is int or float ? Convert.ToSingle(Field(name), CultureInfo.InvariantCulture) : (float?)null;

            if (parameter is VolumeParameter<float> or VolumeParameter<int>)
                Ranges.Require(value.Name, Values.To<float>(value.Value, value.Name), Limit("min") ?? float.NegativeInfinity, Limit("max") ?? float.PositiveInfinity);
            return parameter is VolumeParameter<Color> && Field("hdr") is true ? Values.ForHdr(value.Value, value.Name) : value.Value;
        }
    }
}
