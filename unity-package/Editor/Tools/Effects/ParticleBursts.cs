#nullable enable
using System;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;
using static UnityEngine.ParticleSystem;

namespace UnityMcpNative.Tools
{
    /// <summary>Reads and writes the bursts of a particle system.</summary>
    internal static class ParticleBursts
    {
        public const string Key = "bursts";

        /// <summary>The Inspector has the same limit.</summary>
        private const int MaxBursts = 8;

        private const int DefaultCount = 30;

        [ToolAction(typeof(ManageVfx), "particle_add_burst", Undoable = true)]
        public static JObject AddBurst(EffectTarget which, ParticleBurstSettings burst) => ManageVfx.WithTopLevel(
            which.Change<ParticleSystem>((system, transaction) =>
            {
                int index = Append(system, EffectSettings.Given(null, burst), "burst", transaction);
                return new JObject { ["burstIndex"] = index, ["burst"] = Show(system.emission.GetBurst(index)) };
            }),
            "burstIndex");

        [ToolAction(typeof(ManageVfx), "particle_clear_bursts", Undoable = true)]
        public static SuccessResponse ClearBursts(EffectTarget which) => which.Change<ParticleSystem>((system, transaction) =>
        {
            int removed = system.emission.burstCount;
            Replace(system, new JArray(), transaction);
            return new JObject { ["removedCount"] = removed };
        });

        public static JArray Read(ParticleSystem system) =>
            new JArray(Enumerable.Range(0, Math.Min(system.emission.burstCount, MaxBursts)).Select(index => Show(system.emission.GetBurst(index))));

        /// <summary>The caller must have recorded the system for Undo.</summary>
        public static void Replace(ParticleSystem system, JArray bursts, Transaction transaction)
        {
            EmissionModule emission = system.emission;
            emission.burstCount = 0;
            for (int index = 0; index < bursts.Count; index++)
                Append(system, bursts[index], $"bursts[{index}]", transaction);
        }

        private static int Append(ParticleSystem system, JToken given, string argument, Transaction transaction)
        {
            Burst burst = Parse(given, argument);
            EmissionModule emission = system.emission;
            int index = emission.burstCount;
            if (index >= MaxBursts)
                throw Refusals.Invalid($"A particle system has at most {MaxBursts} bursts. Repeat one with cycles and interval, or call particle_clear_bursts first.");
            if (burst.time > system.main.duration)
                transaction.Note($"Burst {index} is later than the system's duration, so it will not fire until that is longer.");

            emission.enabled = true;
            emission.burstCount = index + 1;
            emission.SetBurst(index, burst);
            return index;
        }

        private static Burst Parse(JToken given, string argument)
        {
            JObject parts = Values.Fields(given, argument, EffectSettings.NamesOf<ParticleBurstSettings>().ToArray());
            T Get<T>(string key, T fallback, Func<T, bool> isValid, string wanted) => parts[key] is not { } value ? fallback
                : EffectValues.To<T>(value, $"{argument}.{key}") is var parsed && isValid(parsed) ? parsed
                : throw Values.Invalid($"{argument}.{key}", value, wanted);

            bool isRange = parts.ContainsKey("min_count") || parts.ContainsKey("max_count");
            if (isRange && parts.ContainsKey("count"))
                throw Refusals.Invalid($"Give the {argument} either count, or min_count and max_count.");

            int most = Get("max_count", DefaultCount, count => count >= 0, "0 or more");
            int least = Get("min_count", Math.Min(most, DefaultCount), count => count >= 0 && (count <= most || !parts.ContainsKey("max_count")), "a number from 0 to max_count");
            return new Burst
            {
                time = Get("time", 0f, time => time >= 0 && float.IsFinite(time), "0 or more seconds"),
                count = isRange ? new MinMaxCurve(least, Math.Max(least, most)) : Get("count", new MinMaxCurve(DefaultCount), count => count.constantMin >= 0 && count.constantMax >= 0, "0 or more"),
                cycleCount = Get("cycles", 1, cycles => cycles >= 0, "1 or more, or 0 to repeat for ever"),
                repeatInterval = Get("interval", 0.01f, interval => interval > 0, "more than 0 seconds"),
                probability = Get("probability", 1f, chance => chance is >= 0 and <= 1, "a number from 0 to 1"),
            };
        }

        private static JObject Show(Burst burst) => new JObject
        {
            ["time"] = Values.Show(burst.time),
            ["count"] = EffectValues.Show(burst.count, "count"),
            ["cycles"] = burst.cycleCount,
            ["interval"] = Values.Show(burst.repeatInterval),
            ["probability"] = Values.Show(burst.probability),
        };
    }
}
