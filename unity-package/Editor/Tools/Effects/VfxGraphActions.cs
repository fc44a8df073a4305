#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.VFX;

namespace UnityMcpNative.Tools
{
    /// <summary>Reads, sets and plays Visual Effect components.</summary>
    internal static class VfxGraphActions
    {
        [ToolAction(typeof(ManageVfx), "vfx_assign_asset", Undoable = true, Description = "Adds a Visual Effect component if there is none.")]
        public static SuccessResponse AssignAsset(EffectTarget which, [ToolParameter("A .vfx file.")] string asset_path)
        {
            VfxGraphAssets.RequireInstalled();
            VisualEffectAsset graph = Resolver.Asset<VisualEffectAsset>(asset_path);
            GameObject owner = which.FindOwner();
            return Transaction.Run("Assign VFX Graph", transaction =>
            {
                VisualEffect effect = which.FindOrAdd<VisualEffect>(owner, transaction).Component;
                effect.visualEffectAsset = graph;
                return new SuccessResponse($"Assigned the graph to '{Resolver.PathOf(owner)}'.", new { assetPath = AssetDatabase.GetAssetPath(effect.visualEffectAsset) });
            });
        }

        [ToolAction(typeof(ManageVfx), "vfx_get_info", ReadOnly = true)]
        public static SuccessResponse GetInfo(EffectTarget which, PageParameters paging)
        {
            VfxGraphAssets.RequireInstalled();
            VisualEffect effect = which.Find<VisualEffect>();
            var page = Page.Of(Exposed(effect), paging.page_size, paging.cursor, each => new JObject { ["name"] = Resolver.Shortened(each.name), ["type"] = each.type?.Name });
            JObject data = new EffectMembers(effect).Read(new[] { "aliveParticleCount", "pause", "playRate", "startSeed", "resetSeedOnPlay" });
            data["assetName"] = EffectValues.Show(effect.visualEffectAsset, "assetName");
            data.Add(page.ToData("parameters").Properties());
            return new SuccessResponse($"The visual effect of '{Resolver.PathOf(effect.gameObject)}'. Parameters: {page.Summary}", data);
        }

        [ToolAction(typeof(ManageVfx), "vfx_set_float", Undoable = true)]
        public static SuccessResponse SetFloat(
            EffectTarget which,
            [ToolParameter("The name of a property that the graph exposes.")] string parameter,
            [ToolParameter("The value, as JSON.", ShownAs = typeof(string))] JToken value) =>
            Set(which, parameter, effect => Write(parameter, value, effect.HasFloat, effect.SetFloat, effect.GetFloat));

        [ToolAction(typeof(ManageVfx), "vfx_set_int", Undoable = true)]
        public static SuccessResponse SetInt(EffectTarget which, string parameter, JToken value) => Set(which, parameter, effect =>
            Write(parameter, value, effect.HasInt, effect.SetInt, effect.GetInt) ?? Write(parameter, value, effect.HasUInt, effect.SetUInt, effect.GetUInt));

        [ToolAction(typeof(ManageVfx), "vfx_set_bool", Undoable = true)]
        public static SuccessResponse SetBool(EffectTarget which, string parameter, JToken value) =>
            Set(which, parameter, effect => Write(parameter, value, effect.HasBool, effect.SetBool, effect.GetBool));

        [ToolAction(typeof(ManageVfx), "vfx_set_vector2", Undoable = true)]
        public static SuccessResponse SetVector2(EffectTarget which, string parameter, JToken value) =>
            Set(which, parameter, effect => Write(parameter, value, effect.HasVector2, effect.SetVector2, effect.GetVector2));

        [ToolAction(typeof(ManageVfx), "vfx_set_vector3", Undoable = true)]
        public static SuccessResponse SetVector3(EffectTarget which, string parameter, JToken value) =>
            Set(which, parameter, effect => Write(parameter, value, effect.HasVector3, effect.SetVector3, effect.GetVector3));

        [ToolAction(typeof(ManageVfx), "vfx_set_vector4", Undoable = true)]
        public static SuccessResponse SetVector4(EffectTarget which, string parameter, JToken value) =>
            Set(which, parameter, effect => Write(parameter, value, effect.HasVector4, effect.SetVector4, effect.GetVector4));

        /// <summary>A graph stores a colour as four numbers, and all its colours may be HDR.</summary>
        [ToolAction(typeof(ManageVfx), "vfx_set_color", Undoable = true)]
        public static SuccessResponse SetColor(EffectTarget which, string parameter, JToken value)
        {
            Color color = Values.Color(Values.ForHdr(value, nameof(value)), nameof(value));
            return SetVector4(which, parameter, Values.Show(new Vector4(color.r, color.g, color.b, color.a))!);
        }

        [ToolAction(typeof(ManageVfx), "vfx_set_gradient", Undoable = true)]
        public static SuccessResponse SetGradient(EffectTarget which, string parameter, JToken gradient) => Set(which, parameter, effect =>
            Write(parameter, Values.ForHdr(EffectValues.Expand(typeof(Gradient), gradient, nameof(gradient)), nameof(gradient)), effect.HasGradient, effect.SetGradient, effect.GetGradient));

        [ToolAction(typeof(ManageVfx), "vfx_set_curve", Undoable = true)]
        public static SuccessResponse SetCurve(EffectTarget which, string parameter, JToken curve) =>
            Set(which, parameter, effect => Write(parameter, curve, effect.HasAnimationCurve, effect.SetAnimationCurve, effect.GetAnimationCurve));

        [ToolAction(typeof(ManageVfx), "vfx_set_texture", Undoable = true)]
        public static SuccessResponse SetTexture(EffectTarget which, string parameter, string texture_path) => Set(which, parameter, effect =>
        {
            Texture texture = Resolver.Asset<Texture>(texture_path);
            return effect.HasTexture(parameter) && effect.GetTextureDimension(parameter) is var wanted && texture.dimension != wanted
                ? throw new ToolException("wrong_type", $"'{parameter}' takes a texture of the shape {wanted}, but '{texture.name}' is {texture.dimension}. Give another texture.")
                : Write(parameter, ObjectIds.Of(texture), effect.HasTexture, effect.SetTexture, effect.GetTexture);
        });

        [ToolAction(typeof(ManageVfx), "vfx_set_mesh", Undoable = true)]
        public static SuccessResponse SetMesh(EffectTarget which, string parameter, string mesh_path) =>
            Set(which, parameter, effect => Write(parameter, ObjectIds.Of(Resolver.Asset<Mesh>(mesh_path)), effect.HasMesh, effect.SetMesh, effect.GetMesh));

        [ToolAction(typeof(ManageVfx), "vfx_send_event")]
        public static SuccessResponse SendEvent(
            EffectTarget which,
            [ToolParameter("An event of the graph.")] string event_name,
            JToken? position = null,
            [ToolParameter("The event's [x,y,z].", ShownAs = typeof(double[]))] JToken? velocity = null,
            JToken? color = null,
            JToken? size = null,
            [ToolParameter("Seconds.", ShownAs = typeof(double))] JToken? lifetime = null)
        {
            VisualEffect effect = WithGraph(which);
            var events = new List<string>();
            effect.visualEffectAsset.GetEvents(events);
            events = events.Union(new[] { VisualEffectAsset.PlayEventName, VisualEffectAsset.StopEventName }).ToList();
            if (!events.Contains(event_name))
                throw Values.Invalid(nameof(event_name), event_name, $"one of {string.Join(", ", events.Take(50))}");

            using VFXEventAttribute payload = effect.CreateVFXEventAttribute();
            var unread = new List<string>();
            void Attach<T>(string name, JToken? value, Func<string, bool> has, Action<string, T> set)
            {
                if (value != null && has(name))
                    set(name, Values.To<T>(value, name));
                else if (value != null)
                    unread.Add(name);
            }

            Attach<Vector3>(nameof(position), position, payload.HasVector3, payload.SetVector3);
            Attach<Vector3>(nameof(velocity), velocity, payload.HasVector3, payload.SetVector3);
            Attach<Color>(nameof(color), color, payload.HasVector3, (name, rgb) => payload.SetVector3(name, new Vector3(rgb.r, rgb.g, rgb.b)));
            Attach<float>(nameof(size), size, payload.HasFloat, payload.SetFloat);
            Attach<float>(nameof(lifetime), lifetime, payload.HasFloat, payload.SetFloat);
            effect.SendEvent(event_name, payload);
            string note = unread.Count > 0 ? $" The graph does not read {string.Join(" or ", unread)} from events." : "";
            return new SuccessResponse($"Sent {event_name} to '{Resolver.PathOf(effect.gameObject)}'.{note}");
        }

        [ToolAction(typeof(ManageVfx), "vfx_play")]
        public static JObject Play(EffectTarget which) => Control(which, "Started", effect =>
        {
            effect.pause = false;
            effect.Play();
        });

        [ToolAction(typeof(ManageVfx), "vfx_stop")]
        public static JObject Stop(EffectTarget which) => Control(which, "Stopped", effect => effect.Stop());

        [ToolAction(typeof(ManageVfx), "vfx_pause", Description = "Pauses or resumes.")]
        public static JObject Pause(EffectTarget which) => Control(which, "Switched the pause of", effect => effect.pause = !effect.pause);

        [ToolAction(typeof(ManageVfx), "vfx_reinit")]
        public static JObject Reinit(EffectTarget which) => Control(which, "Restarted", effect => effect.Reinit());

        [ToolAction(typeof(ManageVfx), "vfx_set_playback_speed")]
        public static SuccessResponse SetPlaybackSpeed(EffectTarget which, [ToolParameter("1 is the normal speed.")] float play_rate = 1)
        {
            VisualEffect effect = WithGraph(which);
            effect.playRate = play_rate >= 0 ? play_rate : throw Values.Invalid(nameof(play_rate), play_rate, "0 or more");
            return new SuccessResponse($"Set the speed of '{Resolver.PathOf(effect.gameObject)}'. Unity does not save it.", new { effect.playRate });
        }

        [ToolAction(typeof(ManageVfx), "vfx_set_seed", Undoable = true)]
        public static SuccessResponse SetSeed(EffectTarget which, uint seed = 0, [ToolParameter("Pick a random seed at each start. The default is true.")] bool reset_seed_on_play = true)
        {
            VfxGraphAssets.RequireInstalled();
            return which.Change<VisualEffect>((effect, transaction) =>
            {
                (effect.startSeed, effect.resetSeedOnPlay) = (seed, reset_seed_on_play);
                if (reset_seed_on_play)
                    transaction.Note("Unity uses this seed only if reset_seed_on_play is false.");
                return new JObject { ["startSeed"] = effect.startSeed, ["resetSeedOnPlay"] = effect.resetSeedOnPlay };
            });
        }

        private static VisualEffect WithGraph(EffectTarget which)
        {
            VfxGraphAssets.RequireInstalled();
            VisualEffect effect = which.Find<VisualEffect>();
            return effect.visualEffectAsset != null
                ? effect
                : throw new ToolException("not_found", $"The visual effect of '{Resolver.PathOf(effect.gameObject)}' has no graph. Give it one with vfx_assign_asset.");
        }

        private static List<VFXExposedProperty> Exposed(VisualEffect effect)
        {
            var exposed = new List<VFXExposedProperty>();
            if (effect.visualEffectAsset != null)
                effect.visualEffectAsset.GetExposedProperties(exposed);
            return exposed;
        }

        /// <summary>The write returns the new value, or null if the graph has no such parameter of its type.</summary>
        private static SuccessResponse Set(EffectTarget which, string parameter, Func<VisualEffect, JToken?> write)
        {
            WithGraph(which);
            return which.Change<VisualEffect>((effect, _) => new JObject { [nameof(parameter)] = parameter, ["value"] = write(effect) ?? throw NoParameter(effect, parameter) });
        }

        private static JToken? Write<T>(string parameter, JToken value, Func<string, bool> has, Action<string, T> set, Func<string, T> get)
        {
            if (!has(parameter))
                return null;

            set(parameter, EffectValues.To<T>(value, parameter));
            return EffectValues.Show(get(parameter), parameter);
        }

        private static ToolException NoParameter(VisualEffect effect, string parameter)
        {
            List<VFXExposedProperty> exposed = Exposed(effect);
            string advice = Suggestions.Offer(Suggestions.Nearest(parameter, exposed.Select(each => each.name)));
            return exposed.Find(each => each.name == parameter).type is { } type
                ? new ToolException("wrong_type", $"The parameter '{parameter}' is of type {type.Name}. Use the vfx_set_* action for that type.")
                : new ToolException("not_found", $"The graph exposes no parameter '{Resolver.Shortened(parameter)}'.{advice} vfx_get_info lists them. A graph has none unless URP or HDRP is in use.");
        }

        private static JObject Control(EffectTarget which, string done, Action<VisualEffect> control)
        {
            VisualEffect effect = WithGraph(which);
            control(effect);
            return ManageVfx.WithTopLevel(new SuccessResponse($"{done} the visual effect of '{Resolver.PathOf(effect.gameObject)}'.", new JObject { ["isPaused"] = effect.pause }), "isPaused");
        }
    }
}
