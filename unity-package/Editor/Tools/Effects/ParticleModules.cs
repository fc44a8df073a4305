#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Newtonsoft.Json.Linq;
using UnityEngine;
using static UnityEngine.ParticleSystem;

namespace UnityMcpNative.Tools
{
    /// <summary>Reads and writes the modules of a particle system by name. As in the Inspector, the renderer counts as one.</summary>
    internal static class ParticleModules
    {
        public const string Renderer = "renderer";

        /// <summary>A module is a struct that is nested in ParticleSystem.</summary>
        private static readonly Dictionary<string, PropertyInfo> ByName = typeof(ParticleSystem).GetProperties()
            .Where(property => property.PropertyType.DeclaringType == typeof(ParticleSystem) && property.PropertyType.Name.EndsWith("Module", StringComparison.Ordinal))
            .ToDictionary(property => property.Name);

        public static IReadOnlyCollection<string> All { get; } = ByName.Keys.Append(Renderer).ToList();

        public static EffectMembers Of(ParticleSystem system, string module) => module == Renderer
            ? new EffectMembers(Resolver.Component(system.gameObject, typeof(ParticleSystemRenderer).FullName))
            : new EffectMembers(system, ByName[module]);

        /// <summary>Turns the module on unless the settings say otherwise, because they would have no effect in a module that is off.</summary>
        public static JObject Write(ParticleSystem system, string module, JObject settings, Transaction transaction)
        {
            bool Has(string name) => settings.Properties().Any(setting => Names.Bare(setting.Name) == Names.Bare(name));

            if (module is not (Renderer or nameof(system.main)) && !Has("enabled"))
                settings["enabled"] = true;
            if (module == nameof(system.sizeOverLifetime) && new[] { "sizeX", "sizeY", "sizeZ", "y", "z" }.Any(Has) && !Has("separateAxes"))
                settings["separateAxes"] = true;
            if (module == nameof(system.emission) && settings.Property(ParticleBursts.Key) is { } bursts)
            {
                bursts.Remove();
                ParticleBursts.Replace(system, Values.Items(bursts.Value, bursts.Name), transaction);
                JObject others = Write(system, module, settings, transaction);
                others[bursts.Name] = ParticleBursts.Read(system);
                return others;
            }

            // Unity ignores a new duration until the system has stopped and lost its particles.
            bool mustStop = module == nameof(system.main) && Has("duration") && !system.isStopped;
            bool mustResume = mustStop && system.isPlaying;
            if (mustStop)
                system.Stop(withChildren: false, ParticleSystemStopBehavior.StopEmittingAndClear);
            try
            {
                JObject readBack = Of(system, module).Write(settings.Properties(), transaction);
                return module == nameof(system.velocityOverLifetime) && UnifyAxes(system.velocityOverLifetime)
                    ? Of(system, module).Read(settings.Properties().Select(setting => setting.Name).Concat(new[] { "x", "y", "z" }))
                    : readBack;
            }
            finally
            {
                if (mustResume)
                    system.Play(withChildren: false);
            }
        }

        /// <summary>
        /// Unity needs all three axes of a velocity in one mode, and otherwise logs an error in every frame. A constant can be
        /// written in any mode, so it follows the others. Returns true if an axis had to change.
        /// </summary>
        private static bool UnifyAxes(VelocityOverLifetimeModule velocity)
        {
            List<ParticleSystemCurveMode> modes = new[] { velocity.x.mode, velocity.y.mode, velocity.z.mode }.Distinct().ToList();
            if (modes.Count == 1)
                return false;

            modes.Remove(ParticleSystemCurveMode.Constant);
            if (modes.Count > 1)
                throw Refusals.Invalid($"Unity needs x, y and z of a velocity in one mode, but they would be {string.Join(" and ", modes)}. Give all three in one mode, or as plain numbers.");

            static AnimationCurve Flat() => new AnimationCurve(new Keyframe(0, 1), new Keyframe(1, 1));
            MinMaxCurve Unified(MinMaxCurve axis) => modes[0] switch
            {
                ParticleSystemCurveMode.TwoConstants => new MinMaxCurve(axis.constant, axis.constant),
                ParticleSystemCurveMode.Curve => new MinMaxCurve(axis.constant, Flat()),
                _ => new MinMaxCurve(axis.constant, Flat(), Flat()),
            };

            if (velocity.x.mode != modes[0])
                velocity.x = Unified(velocity.x);
            if (velocity.y.mode != modes[0])
                velocity.y = Unified(velocity.y);
            if (velocity.z.mode != modes[0])
                velocity.z = Unified(velocity.z);
            return true;
        }
    }
}
