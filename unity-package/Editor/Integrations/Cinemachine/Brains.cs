#nullable enable
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using Unity.Cinemachine;
using UnityEditor;
using UnityEngine;
using UnityMcpNative.Tools;

namespace UnityMcpNative.Cinemachine
{
    /// <summary>The brain is the component on Unity's Camera that makes it show the live Cinemachine camera.</summary>
    internal static class Brains
    {
        private const int NewOverride = -1;

        /// <summary>A reload empties this together with the brains' own lists of overrides.</summary>
        private static readonly ConditionalWeakTable<CinemachineBrain, StrongBox<int>> OverrideIds = new ConditionalWeakTable<CinemachineBrain, StrongBox<int>>();

        [ToolAction(typeof(ManageCamera), "ensure_brain", Undoable = true, Listed = false)]
        public static SuccessResponse Ensure(
            string? camera = null,
            string? target = null,
            [ToolParameter("How the brain blends from one camera to the next.")] CinemachineBlendDefinition.Styles? default_blend_style = null,
            [ToolParameter("How many seconds a blend takes.")] float? default_blend_duration = null)
        {
            GameObject owner = (camera ?? target) is { } named
                ? Resolver.Component(Resolver.GameObject(named), typeof(Camera).FullName!).gameObject
                : (Main<CinemachineBrain>() ?? (Component?)Main<Camera>())?.gameObject
                    ?? throw new ToolException("not_found", $"There is no one main Camera in {Hierarchy.Place}. Give camera, or make one with create_camera and the preset plain.");
            return Transaction.Run("Ensure Cinemachine Brain", transaction =>
            {
                CinemachineBrain? present = owner.GetComponents<CinemachineBrain>().FirstOrDefault();
                CinemachineBrain brain = present ?? (CinemachineBrain)Stages.Add(owner, typeof(CinemachineBrain), transaction);
                JObject data = WriteBlend(brain, default_blend_style, default_blend_duration, transaction);
                data["alreadyExisted"] = present != null;
                return new SuccessResponse($"'{Resolver.PathOf(owner)}' has a brain.", data);
            });
        }

        [ToolAction(typeof(ManageCamera), "get_brain_status", ReadOnly = true, Listed = false)]
        public static SuccessResponse Status(string? camera = null, string? target = null)
        {
            CinemachineBrain brain = Find(camera ?? target);
            return new SuccessResponse($"The brain on '{Resolver.PathOf(brain.gameObject)}', as of its latest frame.", Describe(brain));
        }

        [ToolAction(typeof(ManageCamera), "set_blend", Undoable = true, Listed = false)]
        public static SuccessResponse SetBlend(
            string? camera = null,
            string? target = null,
            [ToolParameter("How the brain blends from one camera to the next.")] CinemachineBlendDefinition.Styles? style = null,
            [ToolParameter("How many seconds a blend takes.")] float? duration = null)
        {
            if (style is null && duration is null)
                throw new ToolException("missing_argument", "set_blend needs style or duration.");
            CinemachineBrain brain = Find(camera ?? target);
            return Transaction.Run("Set camera blend", transaction => new SuccessResponse("Set the brain's default blend.", WriteBlend(brain, style, duration, transaction)));
        }

        [ToolAction(typeof(ManageCamera), "force_camera", Listed = false)]
        public static SuccessResponse Force(CameraChoice choice, string? camera = null)
        {
            CinemachineVirtualCameraBase forced = VirtualRig.Find(choice);
            CinemachineBrain brain = Find(camera);
            if (!brain.isActiveAndEnabled)
                throw Refusals.Invalid($"The brain on '{Resolver.PathOf(brain.gameObject)}' is switched off, so it shows no camera. Enable it first.");

            StrongBox<int> id = OverrideIds.GetValue(brain, _ => new StrongBox<int>(NewOverride));
            id.Value = brain.SetCameraOverride(id.Value, priority: int.MaxValue, camA: null, camB: forced, weightB: 1, deltaTime: -1);
            EditorApplication.QueuePlayerLoopUpdate();
            JObject data = CameraRigs.Identify(forced);
            data["overrideId"] = id.Value;
            return new SuccessResponse($"From the next frame, '{Resolver.PathOf(forced.gameObject)}' is shown until release_override. This is not saved, and a reload ends it.", data);
        }

        [ToolAction(typeof(ManageCamera), "release_override", Listed = false)]
        public static SuccessResponse Release(string? camera = null)
        {
            CinemachineBrain brain = Find(camera);
            if (!OverrideIds.TryGetValue(brain, out StrongBox<int>? id))
                return new SuccessResponse("No camera was forced.", new { overrideId = (int?)null });

            brain.ReleaseCameraOverride(id.Value);
            OverrideIds.Remove(brain);
            EditorApplication.QueuePlayerLoopUpdate();
            return new SuccessResponse("From the next frame, the brain chooses the camera again.", new { overrideId = id.Value });
        }

        /// <summary>Adds a brain to the main camera unless there is one somewhere. Returns null if no one brain is the main one.</summary>
        public static CinemachineBrain? EnsureAny(Transaction transaction)
        {
            if (Hierarchy.Components<CinemachineBrain>().Count > 0)
                return Main<CinemachineBrain>();
            if (Main<Camera>() is not { } camera)
            {
                transaction.Note("Nothing shows it until a Camera has a brain. See ensure_brain.");
                return null;
            }

            transaction.Note($"Added a brain to '{Resolver.PathOf(camera.gameObject)}'.");
            return (CinemachineBrain)Stages.Add(camera.gameObject, typeof(CinemachineBrain), transaction);
        }

        public static JObject Describe(CinemachineBrain brain)
        {
            Component? active = brain.ActiveVirtualCamera is Component live && live != null ? live : null;
            JObject shown = CameraRigs.Identify(brain);
            (shown["activeCameraName"], shown["activeCameraID"]) = active is null ? (null, null) : ((JToken?)Resolver.Shortened(active.name), (JToken?)ObjectIds.Of(active.gameObject));
            (shown["isBlending"], shown["blendDescription"]) = (brain.IsBlending, brain.ActiveBlend?.Description);
            (shown["style"], shown["duration"]) = (brain.DefaultBlend.Style.ToString(), Values.Show(brain.DefaultBlend.Time));
            return shown;
        }

        private static JObject WriteBlend(CinemachineBrain brain, CinemachineBlendDefinition.Styles? style, float? duration, Transaction transaction)
        {
            Ranges.Require("The blend's duration", duration, 0);
            if (style != null || duration != null)
            {
                transaction.Record(brain);
                (brain.DefaultBlend.Style, brain.DefaultBlend.Time) = (style ?? brain.DefaultBlend.Style, duration ?? brain.DefaultBlend.Time);
            }

            return Describe(brain);
        }

        private static CinemachineBrain Find(string? camera)
        {
            if (camera != null)
                return (CinemachineBrain)Resolver.Component(Resolver.GameObject(camera), typeof(CinemachineBrain).FullName!);
            return Main<CinemachineBrain>() ?? throw (Hierarchy.Components<CinemachineBrain>().Count == 0
                ? new ToolException("not_found", $"There is no brain in {Hierarchy.Place}. Add one with ensure_brain.")
                : new ToolException("ambiguous", "Several cameras have a brain. Give one of them as camera."));
        }

        /// <summary>Returns the only one, or else the only one on an active object that is tagged MainCamera, or else null.</summary>
        private static T? Main<T>() where T : Component
        {
            List<T> all = Hierarchy.Components<T>();
            List<T> main = all.Count == 1 ? all : all.FindAll(each => each.gameObject.activeInHierarchy && each.gameObject.tag == "MainCamera");
            return main.Count == 1 ? main[0] : null;
        }
    }
}
