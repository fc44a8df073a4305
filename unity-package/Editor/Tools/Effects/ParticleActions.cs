#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Creates, reads, sets and plays particle systems.</summary>
    internal static class ParticleActions
    {
        public const string Package = "com.unity.modules.particlesystem";

        private const string LikeItsAction = "The settings of that module, by the names that its particle_set_* action takes.";

        /// <summary>Unity's own defaults make particles as large as a character. These are MCP for Unity's.</summary>
        private static JObject StartingMain => new JObject { ["startSize"] = 0.1, ["startSpeed"] = 1, ["startLifetime"] = 2, ["simulationSpace"] = "World" };

        private static JObject StartingEmission => new JObject { ["rateOverTime"] = 20 };

        [ToolAction(typeof(ManageVfx), "particle_create", Undoable = true, Description = "Emits 20 small particles a second along +Z, unless told otherwise.")]
        public static JObject Create(
            EffectTarget which,
            LocalPose pose,
            bool? play_on_awake = null,
            bool? looping = null,
            [ToolParameter(LikeItsAction)] JToken? main = null,
            [ToolParameter(LikeItsAction)] JToken? emission = null,
            [ToolParameter("Each has the arguments of particle_add_burst.", ShownAs = typeof(JObject[]))] JToken? bursts = null,
            [ToolParameter(LikeItsAction)] JToken? shape = null,
            [ToolParameter(LikeItsAction)] JToken? color_over_lifetime = null,
            [ToolParameter(LikeItsAction)] JToken? size_over_lifetime = null,
            [ToolParameter(LikeItsAction)] JToken? velocity_over_lifetime = null,
            [ToolParameter(LikeItsAction)] JToken? noise = null,
            [ToolParameter(LikeItsAction)] JToken? renderer = null,
            [ToolParameter("Any other members of the module or renderer, by Unity's names. For particle_create: any other modules.")] JToken? properties = null)
        {
            RequiredPackages.Require(Package);
            var given = new JObject
            {
                [nameof(main)] = main,
                [nameof(play_on_awake)] = play_on_awake,
                [nameof(looping)] = looping,
                [nameof(emission)] = emission,
                [nameof(bursts)] = bursts,
                [nameof(shape)] = shape,
                [nameof(color_over_lifetime)] = color_over_lifetime,
                [nameof(size_over_lifetime)] = size_over_lifetime,
                [nameof(velocity_over_lifetime)] = velocity_over_lifetime,
                [nameof(noise)] = noise,
                [nameof(renderer)] = renderer,
            };
            Dictionary<string, JObject> modules = ByModule(given.Properties().Where(each => each.Value.Type != JTokenType.Null).Concat(EffectSettings.Given(properties).Properties()));
            SuccessResponse reply = Transaction.Run("Create Particle System", transaction =>
            {
                (GameObject owner, bool isNewOwner) = which.FindOrMakeOwner(transaction);
                GameObjectPlacement.SetLocalPose(owner, pose, transaction);
                (ParticleSystem system, bool isNew) = which.FindOrAdd<ParticleSystem>(owner, transaction);
                if (isNew)
                {
                    // In Play mode it has already started, with Unity's defaults.
                    system.Stop(withChildren: false, ParticleSystemStopBehavior.StopEmittingAndClear);
                    ParticleModules.Write(system, nameof(system.main), StartingMain, transaction);
                    ParticleModules.Write(system, nameof(system.emission), StartingEmission, transaction);
                }

                var data = new JObject { ["targetId"] = ObjectIds.Of(owner), ["createdGameObject"] = isNewOwner };
                foreach ((string module, JObject settings) in modules)
                    data[module] = ParticleModules.Write(system, module, settings, transaction);
                if (isNew && EditorApplication.isPlaying && system.main.playOnAwake)
                    system.Play(withChildren: false);
                string path = Resolver.PathOf(owner);
                return new SuccessResponse(isNew ? $"Created a particle system on '{path}'." : $"'{path}' already had a particle system, so only the given settings were changed.", data);
            });
            return ManageVfx.WithTopLevel(reply, "targetId", "createdGameObject");
        }

        [ToolAction(typeof(ManageVfx), "particle_get_info", ReadOnly = true)]
        public static SuccessResponse GetInfo(EffectTarget which)
        {
            ParticleSystem system = which.Find<ParticleSystem>();
            JObject data = StateOf(system);
            void Add(string module, IEnumerable<string> names) => data[module] = ParticleModules.Of(system, module).Read(names);

            Add(nameof(system.main), EffectSettings.NamesOf<ParticleMainSettings>());
            Add(nameof(system.emission), EffectSettings.NamesOf<ParticleEmissionSettings>());
            data[nameof(system.emission)]!["burstCount"] = system.emission.burstCount;
            data[nameof(system.emission)]![ParticleBursts.Key] = ParticleBursts.Read(system);
            Add(nameof(system.shape), EffectSettings.NamesOf<ParticleShapeSettings>());
            Add(ParticleModules.Renderer, new[] { "render_mode", "sort_mode", "alignment", "material", "trail_material_path", "sorting_layer_name", "sorting_order" });
            foreach (string module in ParticleModules.All.Where(module => !data.ContainsKey(module) && (bool)ParticleModules.Of(system, module).Read(new[] { "enabled" })["enabled"]!))
            {
                Add(module, module switch
                {
                    nameof(system.colorOverLifetime) => EffectSettings.NamesOf<ParticleColorSettings>(),
                    nameof(system.sizeOverLifetime) => EffectSettings.NamesOf<ParticleSizeSettings>().Where(name => system.sizeOverLifetime.separateAxes || !name.StartsWith("size_", StringComparison.Ordinal)),
                    nameof(system.velocityOverLifetime) => EffectSettings.NamesOf<ParticleVelocitySettings>(),
                    nameof(system.noise) => EffectSettings.NamesOf<ParticleNoiseSettings>(),
                    _ => new[] { "enabled" },
                });
            }

            return new SuccessResponse($"The particle system of '{Resolver.PathOf(system.gameObject)}'. Other modules are off.", data);
        }

        [ToolAction(typeof(ManageVfx), "particle_set_main", Undoable = true)]
        public static SuccessResponse SetMain(EffectTarget which, ParticleMainSettings settings, JToken? properties = null) =>
            Set(which, nameof(ParticleSystem.main), properties, settings);

        [ToolAction(typeof(ManageVfx), "particle_set_emission", Undoable = true)]
        public static SuccessResponse SetEmission(EffectTarget which, ParticleEmissionSettings settings, JToken? properties = null) =>
            Set(which, nameof(ParticleSystem.emission), properties, settings);

        [ToolAction(typeof(ManageVfx), "particle_set_shape", Undoable = true)]
        public static SuccessResponse SetShape(EffectTarget which, ParticleShapeSettings settings, JToken? properties = null) =>
            Set(which, nameof(ParticleSystem.shape), properties, settings);

        [ToolAction(typeof(ManageVfx), "particle_set_color_over_lifetime", Undoable = true)]
        public static SuccessResponse SetColor(EffectTarget which, ParticleColorSettings settings, JToken? properties = null) =>
            Set(which, nameof(ParticleSystem.colorOverLifetime), properties, settings);

        [ToolAction(typeof(ManageVfx), "particle_set_size_over_lifetime", Undoable = true)]
        public static SuccessResponse SetSize(EffectTarget which, ParticleSizeSettings settings, JToken? properties = null) =>
            Set(which, nameof(ParticleSystem.sizeOverLifetime), properties, settings);

        [ToolAction(typeof(ManageVfx), "particle_set_velocity_over_lifetime", Undoable = true)]
        public static SuccessResponse SetVelocity(EffectTarget which, ParticleVelocitySettings settings, JToken? properties = null) =>
            Set(which, nameof(ParticleSystem.velocityOverLifetime), properties, settings);

        [ToolAction(typeof(ManageVfx), "particle_set_noise", Undoable = true)]
        public static SuccessResponse SetNoise(EffectTarget which, ParticleNoiseSettings settings, JToken? properties = null) =>
            Set(which, nameof(ParticleSystem.noise), properties, settings);

        [ToolAction(typeof(ManageVfx), "particle_set_renderer", Undoable = true)]
        public static SuccessResponse SetRenderer(EffectTarget which, EffectRendererSettings common, ParticleRendererSettings settings, JToken? properties = null) =>
            Set(which, ParticleModules.Renderer, properties, common, settings);

        [ToolAction(typeof(ManageVfx), "particle_enable_module", Undoable = true)]
        public static SuccessResponse EnableModule(EffectTarget which, [ToolParameter("Such as noise, collision, trails or lights.")] string module, bool enabled = true)
        {
            List<string> optional = ParticleModules.All.Where(name => name != nameof(ParticleSystem.main)).ToList();
            string known = Names.Match(module, optional) ?? throw Values.Invalid(nameof(module), module, $"one of {string.Join(", ", optional)}");
            return which.Change<ParticleSystem>((system, transaction) => ParticleModules.Write(system, known, new JObject { [nameof(enabled)] = enabled }, transaction));
        }

        [ToolAction(typeof(ManageVfx), "particle_play")]
        public static SuccessResponse Play(EffectTarget which, [ToolParameter("Also the systems below it. The default is true.")] bool with_children = true) =>
            Control(which, "Started", system => system.Play(with_children));

        [ToolAction(typeof(ManageVfx), "particle_stop", Description = "Stops emitting. Live particles go on.")]
        public static SuccessResponse Stop(EffectTarget which, bool with_children = true) =>
            Control(which, "Stopped", system => system.Stop(with_children, ParticleSystemStopBehavior.StopEmitting));

        [ToolAction(typeof(ManageVfx), "particle_pause")]
        public static SuccessResponse Pause(EffectTarget which, bool with_children = true) => Control(which, "Paused", system => system.Pause(with_children));

        [ToolAction(typeof(ManageVfx), "particle_restart")]
        public static SuccessResponse Restart(EffectTarget which, bool with_children = true) => Control(which, "Restarted", system =>
        {
            system.Stop(with_children, ParticleSystemStopBehavior.StopEmittingAndClear);
            system.Play(with_children);
        });

        [ToolAction(typeof(ManageVfx), "particle_clear")]
        public static SuccessResponse Clear(EffectTarget which, bool with_children = true) => Control(which, "Cleared", system => system.Clear(with_children));

        /// <summary>A key that names no module is a setting of the main module, except for the bursts.</summary>
        private static Dictionary<string, JObject> ByModule(IEnumerable<JProperty> given)
        {
            var modules = new Dictionary<string, JObject>();
            foreach (JProperty each in given)
            {
                string? named = Names.Match(each.Name, ParticleModules.All);
                string module = named ?? (each.Name == ParticleBursts.Key ? nameof(ParticleSystem.emission) : nameof(ParticleSystem.main));
                modules.TryAdd(module, new JObject());
                foreach (JProperty setting in named == null ? new[] { each } : Values.Map(each.Value, each.Name).Properties())
                    modules[module][setting.Name] = setting.Value;
            }

            return modules;
        }

        private static SuccessResponse Set(EffectTarget which, string module, JToken? properties, params EffectSettings[] groups) =>
            which.Change<ParticleSystem>((system, transaction) => ParticleModules.Write(system, module, EffectSettings.AtLeastOne(properties, groups), transaction));

        private static SuccessResponse Control(EffectTarget which, string done, Action<ParticleSystem> control)
        {
            ParticleSystem system = which.Find<ParticleSystem>();
            string path = Resolver.PathOf(system.gameObject);
            if (!system.gameObject.activeInHierarchy)
                throw Refusals.Invalid($"'{path}' is not active, so its particle system does not run. Activate it with manage_gameobject.");

            control(system);
            string note = system.isPlaying && !EditorApplication.isPlaying ? " In Edit mode, Unity advances a system only while it is selected." : "";
            return new SuccessResponse($"{done} the particle system of '{path}'.{note}", StateOf(system));
        }

        private static JObject StateOf(ParticleSystem system) =>
            new JObject { ["isPlaying"] = system.isPlaying, ["isPaused"] = system.isPaused, ["particleCount"] = system.particleCount };
    }
}
