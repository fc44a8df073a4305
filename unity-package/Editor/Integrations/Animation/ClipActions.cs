#nullable enable
using System;
using System.IO;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityMcpNative.Animations
{
    /// <summary>Makes, reads and changes clips. Each change is saved at once.</summary>
    internal static class ClipActions
    {
        private const float DefaultFrameRate = 60;
        private const float MinLength = 0.01f;
        private const int MaxKeysShown = 100;

        [ToolAction(typeof(ManageAnimation), "clip_create")]
        public static SuccessResponse Create(
            [ToolParameter("The clip's path, or an existing one's GUID or id.")] string clip_path,
            AnimatedTarget target,
            [ToolParameter("The clip's name. Unity uses the name of its file if the two differ.")] string? name = null,
            [ToolParameter("The seconds of a clip that has no curves, by default 1. Any other ends at its last key.")] float? length = null,
            [ToolParameter("The clip's frames per second, by default 60.")] float frame_rate = DefaultFrameRate,
            [ToolParameter("Repeat the clip. Only a preset does so by default.")] bool loop = false,
            [ToolParameter("Make it a clip for the legacy Animation component. An Animator cannot play such a clip.")] bool legacy = false,
            [ToolParameter("Each has the keys of clip_set_curve: property, type, path, keys, interpolation.", ShownAs = typeof(JObject[]))] JToken? curves = null,
            [ToolParameter("Each has the keys of clip_add_event: function, time, string_parameter, float_parameter, int_parameter.", ShownAs = typeof(JObject[]))] JToken? events = null) =>
            Make(clip_path, target.FindToRead(), name, length, frame_rate, loop, legacy, writer =>
            {
                Descriptions.ForEach<CurveDescription>(curves, nameof(curves), curve => writer.AddCurve(curve, merge: false));
                Descriptions.ForEach<EventDescription>(events, nameof(events), writer.AddEvent);
            });

        [ToolAction(typeof(ManageAnimation), "clip_create_preset")]
        public static SuccessResponse CreatePreset(
            string clip_path,
            [ToolParameter("A ready-made animation, which starts from the target's pose.")] Preset preset,
            AnimatedTarget target,
            [ToolParameter("The seconds of a preset, by default 1.")] float duration = 1,
            [ToolParameter("The size of a preset, by default 1: units for a move, turns for rotate and spin, degrees for sway and wiggle.")] float amplitude = 1,
            bool loop = true,
            bool legacy = false,
            [ToolParameter("The position that a preset moves around, by default the target's.", ShownAs = typeof(float[]))] JToken? offset = null)
        {
            GameObject? root = target.FindToRead();
            CurveDescription curve = ClipPresets.CurveOf(
                preset,
                Ranges.Within(duration, nameof(duration), MinLength),
                Ranges.Within(amplitude, nameof(amplitude)),
                offset is null ? (Vector3?)null : Values.Vector3(offset, nameof(offset)),
                root == null ? null : root.transform);
            return Make(clip_path, root, null, null, DefaultFrameRate, loop, legacy, writer => writer.AddCurve(curve, merge: false));
        }

        [ToolAction(typeof(ManageAnimation), "clip_get_info", ReadOnly = true)]
        public static SuccessResponse Info(ClipChoice choice, PageParameters paging, [ToolParameter("Show the first 100 keys of each curve.")] bool include_keys = false)
        {
            AnimationClip clip = choice.Require();
            var lists = new PagedLists();
            JObject data = Summary(clip);
            data["curves"] = lists.Add(ClipUses.BindingsOf(clip), binding => ShowCurve(clip, binding, include_keys));
            data["events"] = lists.Add(AnimationUtility.GetAnimationEvents(clip), each => new JObject
            {
                ["time"] = Values.Show(each.time),
                ["functionName"] = each.functionName,
                ["stringParameter"] = Resolver.Shortened(each.stringParameter ?? ""),
                ["floatParameter"] = Values.Show(each.floatParameter),
                ["intParameter"] = each.intParameter,
            });
            return lists.Reply($"This is the clip '{clip.name}'.", data, paging);
        }

        [ToolAction(typeof(ManageAnimation), "clip_add_curve", Description = "Adds keys to those that the property has.")]
        public static SuccessResponse AddCurve(string clip_path, CurveDescription curve, AnimatedTarget target) => WriteCurve(clip_path, curve, target, merge: true);

        [ToolAction(typeof(ManageAnimation), "clip_set_curve", Description = "Replaces the property's keys.")]
        public static SuccessResponse SetCurve(string clip_path, CurveDescription curve, AnimatedTarget target) => WriteCurve(clip_path, curve, target, merge: false);

        [ToolAction(typeof(ManageAnimation), "clip_set_vector_curve")]
        public static SuccessResponse SetVectorCurve(string clip_path, CurveDescription curve, AnimatedTarget target) => WriteCurve(clip_path, curve, target, merge: false);

        [ToolAction(typeof(ManageAnimation), "clip_add_event")]
        public static SuccessResponse AddEvent(string clip_path, EventDescription given, AnimatedTarget target) => AssetEdit.Run<AnimationClip>(clip_path, "Add animation event", (clip, transaction) =>
        {
            var writer = new ClipWriter(clip, target.FindToRead(), transaction);
            writer.AddEvent(given);
            writer.Finish();
            return new SuccessResponse($"Added an event to '{clip.name}'.", new { eventCount = AnimationUtility.GetAnimationEvents(clip).Length, length = clip.length });
        });

        [ToolAction(typeof(ManageAnimation), "clip_remove_event")]
        public static SuccessResponse RemoveEvent(
            string clip_path,
            [ToolParameter("The event's place in the list of clip_get_info, from 0.")] int? event_index = null,
            string? function_name = null,
            float? time = null)
        {
            if (event_index == null && function_name == null)
                throw new ToolException("missing_argument", "Give event_index, or function_name with an optional time.");

            return AssetEdit.Run<AnimationClip>(clip_path, "Remove animation event", (clip, _) =>
            {
                AnimationEvent[] before = AnimationUtility.GetAnimationEvents(clip);
                bool IsChosen(AnimationEvent each, int index) =>
                    (event_index ?? index) == index && (function_name ?? each.functionName) == each.functionName && Math.Abs((time ?? each.time) - each.time) < ClipWriter.SameTime;
                AnimationEvent[] kept = before.Where((each, index) => !IsChosen(each, index)).ToArray();
                if (kept.Length == before.Length)
                    throw new ToolException("not_found", $"None of the {before.Length} events of '{clip.name}' matches. clip_get_info lists them.");

                AnimationUtility.SetAnimationEvents(clip, kept);
                int remainingCount = AnimationUtility.GetAnimationEvents(clip).Length;
                return new SuccessResponse($"Changed the events of '{clip.name}'.", new { removedCount = before.Length - remainingCount, remainingCount });
            });
        }

        [ToolAction(typeof(ManageAnimation), "clip_assign", Description = "Plays a legacy clip with an Animation component. For an Animator, use controller_create.")]
        public static SuccessResponse Assign(string clip_path, AnimatedTarget target, bool legacy = false)
        {
            GameObject owner = target.Find();
            AnimationClip clip = Resolver.Asset<AnimationClip>(clip_path);
            const string instead = "To play it with an Animator, put it in a state with controller_create or controller_add_state.";
            if (owner.GetComponent<Animator>() != null)
                throw new ToolException("wrong_type", $"'{Resolver.PathOf(owner)}' has an Animator, which plays only the clips of its controller. {instead}");
            if (!clip.legacy && !legacy)
                throw new ToolException("wrong_type", $"An Animation component plays only legacy clips, and '{clip.name}' is not one. {instead} Or give legacy true to convert it, after which no Animator can play it.");

            bool converts = !clip.legacy;
            clip = converts ? StoredProperties.ReadyToWrite(clip) : clip;
            return Transaction.Run($"Assign clip {clip.name}", transaction =>
            {
                if (converts)
                {
                    AssetFiles.StayCleanOnRollback(clip, transaction);
                    transaction.Record(clip);
                    bool loop = IsLooping(clip);
                    clip.legacy = true;
                    SetLooping(clip, loop);
                }

                Animation player = ClipUses.PlayerOn<Animation>(owner, transaction);
                AnimationUtility.SetAnimationClips(player, AnimationUtility.GetAnimationClips(owner).Where(each => each != null && each.legacy).Append(clip).Distinct().ToArray());
                player.clip = clip;
                if (converts)
                    AssetFiles.Save(clip);
                ClipUses.NoteUnbound(owner, new[] { clip }, transaction);
                return new SuccessResponse($"'{Resolver.PathOf(owner)}' plays '{clip.name}'.", new { gameObject = owner.name, clip = Resolver.Describe(player.clip) });
            });
        }

        /// <summary>The clip is complete before its file is made, so a refusal leaves nothing behind.</summary>
        private static SuccessResponse Make(string clipPath, GameObject? root, string? name, float? length, float frameRate, bool loop, bool legacy, Action<ClipWriter> fill)
        {
            string path = AssetFiles.PathForNew(clipPath, ".anim");
            string stem = Path.GetFileNameWithoutExtension(path);
            AssetFiles.RequireFree(path);
            Ranges.Within(frameRate, "frame_rate", 1, 1000);
            Ranges.Within(length ?? 1, "length", MinLength);
            return Transaction.Run($"Create clip {stem}", transaction =>
            {
                if (name != null && name != stem)
                    transaction.Note($"Unity names a clip after its file, so its name is '{stem}'.");

                var clip = new AnimationClip { name = stem, frameRate = frameRate, legacy = legacy };
                transaction.OnRollback(() =>
                {
                    if (clip != null && !EditorUtility.IsPersistent(clip))
                        Object.DestroyImmediate(clip);
                });
                var writer = new ClipWriter(clip, root, transaction);
                fill(writer);
                if (writer.LastKeyTime is { } end && Math.Abs((length ?? end) - end) > ClipWriter.SameTime)
                    throw Refusals.Invalid($"A clip ends at its last key, which is at {Json.Write(end)} s. Leave length out, or put the last key at that time.");

                writer.Finish();
                if (writer.LastKeyTime == null)
                    ChangeSettings(clip, settings => settings.stopTime = length ?? 1);
                SetLooping(clip, loop);
                AssetFiles.Create(clip, path, transaction);
                return new SuccessResponse($"Created {path}.", Summary(clip));
            });
        }

        private static SuccessResponse WriteCurve(string clipPath, CurveDescription curve, AnimatedTarget target, bool merge) => AssetEdit.Run<AnimationClip>(clipPath, "Edit animation curve", (clip, transaction) =>
        {
            GameObject? root = target.FindToRead();
            if (root == null && (root = ClipUses.PlayerOf(clip, curve.relative_path.Trim('/'))) != null)
                transaction.Note($"It was checked against '{Resolver.PathOf(root)}', which plays the clip.");

            var writer = new ClipWriter(clip, root, transaction);
            EditorCurveBinding[] parts = writer.AddCurve(curve, merge).Parts;
            writer.Finish();
            return new SuccessResponse($"Set the keys in '{clip.name}'.", new { properties = parts.Select(part => part.propertyName).ToList(), keyframeCount = KeysOf(clip, parts[0]).Length, length = clip.length });
        });

        private static JObject Summary(AnimationClip clip)
        {
            var data = new JObject
            {
                ["path"] = AssetDatabase.GetAssetPath(clip),
                ["name"] = clip.name,
                ["length"] = Values.Show(clip.length),
                ["frameRate"] = Values.Show(clip.frameRate),
                ["isLooping"] = IsLooping(clip),
                ["curveCount"] = ClipUses.BindingsOf(clip).Count(),
            };
            if (clip.legacy)
                data["legacy"] = true;
            return data;
        }

        private static JObject ShowCurve(AnimationClip clip, EditorCurveBinding binding, bool withKeys)
        {
            (float Time, object? Value)[] keys = KeysOf(clip, binding);
            var shown = new JObject { ["path"] = binding.path, ["propertyName"] = binding.propertyName, ["type"] = binding.type?.Name, ["keyCount"] = keys.Length };
            if (withKeys)
                shown["keys"] = new JArray(keys.Take(MaxKeysShown).Select(key => new JArray(Values.Show(key.Time)!, Values.Show(key.Value)!)));
            return shown;
        }

        private static (float Time, object? Value)[] KeysOf(AnimationClip clip, EditorCurveBinding binding) => (binding.isPPtrCurve
            ? AnimationUtility.GetObjectReferenceCurve(clip, binding)?.Select(key => (key.time, (object?)key.value))
            : AnimationUtility.GetEditorCurve(clip, binding)?.keys.Select(key => (key.time, (object?)key.value)))?.ToArray() ?? Array.Empty<(float, object?)>();

        /// <summary>An Animation component goes by the wrap mode, and an Animator by the clip's settings.</summary>
        private static bool IsLooping(AnimationClip clip) => clip.legacy ? clip.wrapMode is WrapMode.Loop or WrapMode.PingPong : AnimationUtility.GetAnimationClipSettings(clip).loopTime;

        private static void SetLooping(AnimationClip clip, bool loop)
        {
            ChangeSettings(clip, settings => settings.loopTime = loop);
            if (clip.legacy && loop)
                clip.wrapMode = WrapMode.Loop;
        }

        private static void ChangeSettings(AnimationClip clip, Action<AnimationClipSettings> change)
        {
            AnimationClipSettings settings = AnimationUtility.GetAnimationClipSettings(clip);
            change(settings);
            AnimationUtility.SetAnimationClipSettings(clip, settings);
        }
    }
}
