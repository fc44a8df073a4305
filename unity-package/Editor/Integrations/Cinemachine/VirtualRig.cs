#nullable enable
using System.Linq;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using Unity.Cinemachine;
using UnityEngine;
using UnityMcpNative.Tools;

[assembly: System.Reflection.AssemblyMetadata("UnityMcpNative.BuiltIn", "true")]

namespace UnityMcpNative.Cinemachine
{
    /// <summary>A CinemachineCamera, or another of Cinemachine's cameras, such as a ClearShot, which has targets and a priority but no lens.</summary>
    internal sealed class VirtualRig : ICameraRig
    {
        private readonly CinemachineVirtualCameraBase camera;

        public VirtualRig(CinemachineVirtualCameraBase camera) => this.camera = camera;

        public Component Component => camera;

        public static CinemachineVirtualCameraBase Find(CameraChoice choice)
        {
            GameObject owner = choice.Find();
            return owner.GetComponents<CinemachineVirtualCameraBase>().FirstOrDefault()
                ?? throw new ToolException("not_found", $"'{Resolver.PathOf(owner)}' is not a Cinemachine camera. Make one with create_camera.");
        }

        public static CinemachineCamera RequireStandard(CinemachineVirtualCameraBase camera) => camera as CinemachineCamera ?? throw new ToolException(
            "wrong_type", $"'{Resolver.PathOf(camera.gameObject)}' is a {camera.GetType().Name}, and not a CinemachineCamera. Act on its child cameras, or upgrade it in its Inspector if it is from Cinemachine 2.");

        public void Follow(Transform? target, Transaction transaction) => camera.Follow = Checked(target, transaction);

        public void LookAt(Transform? target, Transaction transaction)
        {
            camera.LookAt = Checked(target, transaction);

            // The setter always asks for a separate target, which would leave the camera aiming at nothing.
            if (camera is CinemachineCamera standard)
                standard.Target.CustomLookAtTarget = target != null;
        }

        public void SetPriority(int priority) => camera.Priority.Value = priority;

        public JObject SetLens(LensParameters lens, Transaction transaction)
        {
            ref LensSettings held = ref RequireStandard(camera).Lens;
            lens.Check(held.NearClipPlane, held.FarClipPlane, held.Orthographic);
            (held.FieldOfView, held.OrthographicSize, held.Dutch) = (lens.field_of_view ?? held.FieldOfView, lens.orthographic_size ?? held.OrthographicSize, lens.dutch ?? held.Dutch);
            (held.NearClipPlane, held.FarClipPlane) = (lens.near_clip_plane ?? held.NearClipPlane, lens.far_clip_plane ?? held.FarClipPlane);
            return new JObject
            {
                ["fieldOfView"] = Values.Show(held.FieldOfView),
                ["nearClipPlane"] = Values.Show(held.NearClipPlane),
                ["farClipPlane"] = Values.Show(held.FarClipPlane),
                ["orthographicSize"] = Values.Show(held.OrthographicSize),
                ["dutch"] = Values.Show(held.Dutch),
            };
        }

        public JObject Describe()
        {
            static string? PathOf(Transform? target) => target == null ? null : Resolver.PathOf(target.gameObject);
            string? NameAt(CinemachineCore.Stage stage) => Stages.At(camera, stage).FirstOrDefault()?.GetType().Name;

            JObject shown = CameraRigs.Identify(camera);
            (shown["isLive"], shown["priority"]) = (CinemachineCore.IsLive(camera), camera.Priority.Value);
            (shown["follow"], shown["lookAt"]) = (PathOf(camera.Follow), PathOf(camera.LookAt));
            (shown["body"], shown["aim"], shown["noise"]) = (NameAt(CinemachineCore.Stage.Body), NameAt(CinemachineCore.Stage.Aim), NameAt(CinemachineCore.Stage.Noise));
            shown["extensions"] = new JArray(camera.GetComponents<CinemachineExtension>().Select(extension => extension.GetType().Name));
            return shown;
        }

        private Transform? Checked(Transform? target, Transaction transaction)
        {
            if (target != null && target.IsChildOf(camera.transform))
                throw Refusals.Invalid("A camera cannot track itself or one of its children, because it would never catch up. Give another object.");
            using var owner = new PropertyTarget(camera, transaction);
            owner.CheckReferences(target, "target");
            return target;
        }
    }
}
