#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Resources;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using PackageInfo = UnityEditor.PackageManager.PackageInfo;

namespace UnityMcpNative.Tools
{
    /// <summary>The actions that work on a Cinemachine camera and on a plain one alike.</summary>
    internal static class CameraRigs
    {
        private const string Package = "com.unity.cinemachine";

        /// <summary>It is null unless the project has Cinemachine 3.</summary>
        public static ICinemachine? Cinemachine => TypeCache.GetTypesDerivedFrom<ICinemachine>().Select(type => (ICinemachine?)Activator.CreateInstance(type)).FirstOrDefault();

        /// <summary>Says what the project has, and what to do if that is not Cinemachine 3.</summary>
        public static string Availability => (Cinemachine, Version) switch
        {
            ({ }, var version) => $"The project has Cinemachine {version}.",
            (_, null) => $"The project has no Cinemachine, so only plain cameras can be set up. To get it, add {Package} 3 with manage_packages.",
            (_, var version) => $"The project has Cinemachine {version}, and these actions need version 3. Set up its components with manage_components, "
                + "or upgrade the package and run its upgrader, which needs Unity 2022.3 and changes to the scripts that use it.",
        };

        private static string? Version => Array.Find(PackageInfo.GetAllRegisteredPackages(), each => each.name == Package)?.version;

        [ToolAction(typeof(ManageCamera), "ping", ReadOnly = true, Listed = false)]
        public static SuccessResponse Ping() => new SuccessResponse(Availability, new { cinemachine = Cinemachine != null, version = Version });

        [ToolAction(typeof(ManageCamera), "create_camera", Undoable = true, Listed = false)]
        public static SuccessResponse Create(
            LensParameters lens,
            [ToolParameter("The new camera's name.")] string? name = null,
            [ToolParameter("How the camera moves and aims. The default is follow. plain makes Unity's own Camera, even with Cinemachine.")] CameraPreset preset = CameraPreset.follow,
            [ToolParameter("The GameObject that the camera moves with. The text null clears it.", ShownAs = typeof(string), KeepsNull = true)] JToken? follow = null,
            [ToolParameter("The GameObject that the camera aims at. With the text null, the camera aims at the one that it follows.", ShownAs = typeof(string), KeepsNull = true)] JToken? look_at = null,
            [ToolParameter("The camera with the highest priority is shown. For a plain Camera, this is its depth. A new camera has 10.")] int priority = 10)
        {
            (Transform? followed, Transform? watched) = (TargetOf(follow, nameof(follow)), TargetOf(look_at, nameof(look_at)));
            return Transaction.Run("Create Camera", transaction =>
            {
                ICinemachine? cinemachine = preset == CameraPreset.plain ? null : Cinemachine;
                var made = new GameObject(name ?? (cinemachine is null ? "Camera" : "CinemachineCamera"));
                GameObjectPlacement.PlaceNew(made, GameObjectPlacement.ParentNamed(null));
                if ((followed ?? watched) is { } subject)
                    made.transform.position = subject.position + PlainRig.OffsetFor(preset);
                transaction.Created(made);
                ICameraRig rig = cinemachine?.Create(made, preset, transaction) ?? new PlainRig((Camera)ComponentEdits.Add(made, typeof(Camera).FullName!, transaction));
                transaction.Record(rig.Component);
                rig.SetPriority(priority);
                rig.SetLens(lens, transaction);
                if (followed != null)
                    rig.Follow(followed, transaction);
                if (watched != null)
                    rig.LookAt(watched, transaction);
                if (cinemachine is null && preset != CameraPreset.plain)
                    transaction.Note(Availability);

                JObject data = rig.Describe();
                data["cinemachine"] = cinemachine != null;
                return new SuccessResponse($"Created '{Resolver.PathOf(made)}'.", data);
            });
        }

        [ToolAction(typeof(ManageCamera), "set_target", Undoable = true, Listed = false)]
        public static SuccessResponse SetTarget(CameraChoice choice, JToken? follow = null, JToken? look_at = null) => Change("target", choice, (rig, transaction) =>
        {
            if (follow is null && look_at is null)
                throw new ToolException("missing_argument", "set_target needs follow or look_at.");
            if (follow != null)
                rig.Follow(TargetOf(follow, nameof(follow)), transaction);
            if (look_at != null)
                rig.LookAt(TargetOf(look_at, nameof(look_at)), transaction);
            return rig.Describe();
        });

        [ToolAction(typeof(ManageCamera), "set_priority", Undoable = true, Listed = false)]
        public static SuccessResponse SetPriority(CameraChoice choice, int priority) => Change("priority", choice, (rig, _) =>
        {
            rig.SetPriority(priority);
            return rig.Describe();
        });

        [ToolAction(typeof(ManageCamera), "set_lens", Undoable = true, Listed = false)]
        public static SuccessResponse SetLens(CameraChoice choice, LensParameters lens) => Change("lens", choice, (rig, transaction) =>
        {
            if (lens.IsEmpty)
                throw new ToolException("missing_argument", "set_lens needs one of field_of_view, near_clip_plane, far_clip_plane, orthographic_size and dutch.");
            JObject data = Identify(rig.Component);
            data.Merge(rig.SetLens(lens, transaction));
            return data;
        });

        public static JObject Identify(Component camera) => new JObject { ["instanceID"] = ObjectIds.Of(camera.gameObject), ["name"] = Resolver.Shortened(camera.name) };

        /// <summary>Returns null if the object is no camera.</summary>
        public static ICameraRig? RigOn(GameObject owner, ICinemachine? cinemachine) =>
            cinemachine?.RigOn(owner) ?? (owner.GetComponents<Camera>().FirstOrDefault() is { } camera ? new PlainRig(camera) : null);

        private static Transform? TargetOf(JToken? given, string argument) => given is null ? null : Values.To<Transform?>(given, argument);

        private static SuccessResponse Change(string part, CameraChoice choice, Func<ICameraRig, Transaction, JObject> change)
        {
            GameObject owner = choice.Find();
            ICameraRig rig = RigOn(owner, Cinemachine) ?? throw new ToolException("not_found", $"'{Resolver.PathOf(owner)}' has no Camera or CinemachineCamera. {Availability}");
            return Transaction.Run($"Set camera {part}", transaction =>
            {
                transaction.Record(rig.Component);
                return new SuccessResponse($"Set the {part} of '{Resolver.PathOf(owner)}'.", change(rig, transaction));
            });
        }
    }

    [McpForUnityResource("cameras", Uri = "mcpforunity://scene/cameras", Description = "The cameras in the loaded scenes, Cinemachine's among them, and its brain.")]
    internal static class CamerasResource
    {
        public static SuccessResponse HandleCommand(Parameters args)
        {
            ICinemachine? cinemachine = CameraRigs.Cinemachine;
            List<GameObject> objects = Hierarchy.Walk(Hierarchy.Roots()).Select(node => node.Object).ToList();
            List<ICameraRig> rigs = objects.Select(owner => CameraRigs.RigOn(owner, cinemachine)).OfType<ICameraRig>().ToList();
            Page page = Page.Of(rigs, args.page_size, args.cursor, rig => rig.Describe());
            ILookup<bool, JToken> byIsPlain = page.Items.Select((shown, index) => (shown, index)).ToLookup(each => rigs[page.Cursor + each.index] is PlainRig, each => each.shown);

            JObject data = page.ToData("unityCameras");
            (data["unityCameras"], data["cinemachineCameras"]) = (new JArray(byIsPlain[true]), new JArray(byIsPlain[false]));
            data["cinemachineInstalled"] = cinemachine != null;
            data["brain"] = objects.Select(owner => cinemachine?.DescribeBrainOn(owner)).FirstOrDefault(brain => brain != null);
            return new SuccessResponse($"Cameras in {Hierarchy.Place}: {page.Summary} {CameraRigs.Availability}", data);
        }

        public sealed class Parameters : PageParameters { }
    }
}
