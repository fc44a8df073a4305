#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using Unity.Cinemachine;
using UnityEditor;
using UnityEngine;
using UnityMcpNative.Tools;

namespace UnityMcpNative.Cinemachine
{
    /// <summary>The components beside a camera that move, aim and shake it, and its extensions.</summary>
    internal static class Stages
    {
        private const string Prefix = "Cinemachine";
        private const string UsualNoise = "Packages/com.unity.cinemachine/Presets/Noise/Handheld_normal_mild.asset";

        [ToolAction(typeof(ManageCamera), "set_body", Undoable = true, Listed = false)]
        public static SuccessResponse SetBody(
            CameraChoice choice,
            [ToolParameter("The component that moves the camera, such as Follow or OrbitalFollow, or none. By default the present one stays.")] string? body_type = null,
            [ToolParameter("Members of that component to set, such as FollowOffset. The action's other arguments may be given here too.")] JObject? properties = null) =>
            SetStage(choice, CinemachineCore.Stage.Body, body_type, properties);

        [ToolAction(typeof(ManageCamera), "set_aim", Undoable = true, Listed = false)]
        public static SuccessResponse SetAim(
            CameraChoice choice,
            [ToolParameter("The component that aims the camera, such as RotationComposer or HardLookAt, or none. By default the present one stays.")] string? aim_type = null,
            JObject? properties = null) =>
            SetStage(choice, CinemachineCore.Stage.Aim, aim_type, properties);

        [ToolAction(typeof(ManageCamera), "set_noise", Undoable = true, Listed = false)]
        public static SuccessResponse SetNoise(CameraChoice choice, JObject? properties = null)
        {
            CinemachineCamera camera = VirtualRig.RequireStandard(VirtualRig.Find(choice));
            return Transaction.Run("Set camera noise", transaction =>
            {
                Component? present = At(camera, CinemachineCore.Stage.Noise).FirstOrDefault();
                Component noise = present ?? Add(camera.gameObject, typeof(CinemachineBasicMultiChannelPerlin), transaction);
                JObject data = Write(camera, noise, properties, transaction);
                data["added"] = present is null;
                if (noise is CinemachineBasicMultiChannelPerlin perlin && perlin.NoiseProfile == null)
                {
                    transaction.Record(perlin);
                    perlin.NoiseProfile = present is null ? AssetDatabase.LoadAssetAtPath<NoiseSettings>(UsualNoise) : null;
                    transaction.Note(perlin.NoiseProfile == null ? "The camera does not shake until NoiseProfile is set." : $"Its NoiseProfile is Cinemachine's {perlin.NoiseProfile.name}.");
                }

                return new SuccessResponse($"Set the noise of '{Resolver.PathOf(camera.gameObject)}'.", data);
            });
        }

        [ToolAction(typeof(ManageCamera), "add_extension", Undoable = true, Listed = false)]
        public static SuccessResponse AddExtension(CameraChoice choice, [ToolParameter("The extension's type, such as Deoccluder or Confiner2D.")] string extension_type, JObject? properties = null)
        {
            CinemachineVirtualCameraBase camera = VirtualRig.Find(choice);
            Type type = new TypeChoice("extension", typeof(CinemachineExtension), _ => true) { Prefix = Prefix }.Named(extension_type);
            return Transaction.Run("Add camera extension", transaction =>
            {
                Component? present = camera.GetComponents<CinemachineExtension>().FirstOrDefault(each => each.GetType() == type);
                JObject data = Write(camera, present ?? Add(camera.gameObject, type, transaction), properties, transaction);
                data["added"] = present is null;
                return new SuccessResponse($"'{Resolver.PathOf(camera.gameObject)}' has a {type.Name}.", data);
            });
        }

        [ToolAction(typeof(ManageCamera), "remove_extension", Undoable = true, Listed = false)]
        public static SuccessResponse RemoveExtension(CameraChoice choice, string extension_type)
        {
            CinemachineVirtualCameraBase camera = VirtualRig.Find(choice);
            CinemachineExtension[] all = camera.GetComponents<CinemachineExtension>();
            Type type = all.Select(each => each.GetType()).FirstOrDefault(each => TypeChoice.IsNamed(each, extension_type) || TypeChoice.IsNamed(each, Prefix + extension_type))
                ?? throw new ToolException("not_found", $"The camera has no extension '{Resolver.Shortened(extension_type)}'. It has: {string.Join(", ", all.Select(each => each.GetType().Name).DefaultIfEmpty("none"))}.");
            return Transaction.Run("Remove camera extension", transaction =>
            {
                ComponentEdits.Remove(Resolver.Component(camera.gameObject, type.FullName!), transaction);
                return new SuccessResponse($"Removed the {type.Name} of '{Resolver.PathOf(camera.gameObject)}'.", new VirtualRig(camera).Describe());
            });
        }

        /// <summary>Cinemachine runs only the first component of a stage.</summary>
        public static List<CinemachineComponentBase> At(Component camera, CinemachineCore.Stage stage) => camera.GetComponents<CinemachineComponentBase>().Where(each => each.Stage == stage).ToList();

        public static Component Add(GameObject owner, Type type, Transaction transaction) => ComponentEdits.Add(owner, $"{type.FullName}, {type.Assembly.GetName().Name}", transaction);

        private static SuccessResponse SetStage(CameraChoice choice, CinemachineCore.Stage stage, string? typeName, JObject? values)
        {
            CinemachineCamera camera = VirtualRig.RequireStandard(VirtualRig.Find(choice));
            string part = stage.ToString().ToLowerInvariant();
            if (typeName is null && values is null or { Count: 0 })
                throw new ToolException("missing_argument", $"set_{part} needs {part}_type, or members to set in properties.");

            Type? type = typeName is null || Names.Bare(typeName) == "NONE"
                ? null
                : new TypeChoice(part, typeof(CinemachineComponentBase), each => each.GetCustomAttribute<CameraPipelineAttribute>()?.Stage == stage) { Prefix = Prefix }.Named(typeName);
            return Transaction.Run($"Set camera {part}", transaction =>
            {
                foreach (Component replaced in At(camera, stage).Where(each => typeName != null && each.GetType() != type))
                    ComponentEdits.Remove(replaced, transaction);

                Component? component = At(camera, stage).FirstOrDefault() ?? (type is null ? null : Add(camera.gameObject, type, transaction));
                if (component is null && values is { Count: > 0 })
                    throw new ToolException("not_found", $"The camera has no {part} whose members could be set. Give {part}_type.");
                return new SuccessResponse($"Set the {part} of '{Resolver.PathOf(camera.gameObject)}'.", Write(camera, component, values, transaction));
            });
        }

        private static JObject Write(CinemachineVirtualCameraBase camera, Component? component, JObject? values, Transaction transaction)
        {
            JObject data = new VirtualRig(camera).Describe();
            if (component != null && values is { Count: > 0 })
                data["values"] = Properties.Write(component, values, transaction);
            return data;
        }
    }
}
