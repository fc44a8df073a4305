#nullable enable
using System;
using System.Linq;
using Newtonsoft.Json.Linq;
using Unity.Cinemachine;
using UnityEngine;
using UnityMcpNative.Tools;

namespace UnityMcpNative.Cinemachine
{
    /// <summary>Finds Cinemachine's cameras for the shared actions, and makes new ones as its GameObject menu does.</summary>
    internal sealed class CameraFactory : ICinemachine
    {
        public ICameraRig? RigOn(GameObject owner) => owner.GetComponents<CinemachineVirtualCameraBase>().FirstOrDefault() is { } camera ? new VirtualRig(camera) : null;

        public JObject? DescribeBrainOn(GameObject owner) => owner.GetComponents<CinemachineBrain>().FirstOrDefault() is { } brain ? Brains.Describe(brain) : null;

        public ICameraRig Create(GameObject owner, CameraPreset preset, Transaction transaction)
        {
            CinemachineBrain? brain = Brains.EnsureAny(transaction);
            var camera = (CinemachineCamera)Stages.Add(owner, typeof(CinemachineCamera), transaction);
            transaction.Record(camera);
            transaction.Record(owner.transform);

            // The new camera goes live at once, so it starts from the present view. That also keeps a 2D game's size and clip planes.
            if (brain != null && brain.OutputCamera is { } output && output != null)
            {
                camera.Lens = LensSettings.FromCamera(output);
                (owner.transform.position, owner.transform.rotation) = (output.transform.position, output.transform.rotation);
            }

            foreach (Type type in ComponentsOf(preset))
            {
                if (Stages.Add(owner, type, transaction) is CinemachineFollow body && preset == CameraPreset.top_down)
                {
                    transaction.Record(body);
                    body.FollowOffset = PlainRig.OffsetFor(preset);
                }
            }

            // These two have no aim, so they keep the rotation that they are given.
            if (preset is CameraPreset.top_down or CameraPreset.side_scroller)
                owner.transform.rotation = Quaternion.Euler(preset == CameraPreset.top_down ? 90 : 0, 0, 0);
            if (preset == CameraPreset.dolly)
                transaction.Note("It needs a track: give set_body a GameObject with a SplineContainer as Spline.");
            return new VirtualRig(camera);
        }

        private static Type[] ComponentsOf(CameraPreset preset) => preset switch
        {
            CameraPreset.top_down => new[] { typeof(CinemachineFollow) },
            CameraPreset.third_person => new[] { typeof(CinemachineThirdPersonFollow), typeof(CinemachineRotationComposer) },
            CameraPreset.freelook => new[] { typeof(CinemachineOrbitalFollow), typeof(CinemachineRotationComposer), typeof(CinemachineInputAxisController) },
            CameraPreset.dolly => new[] { typeof(CinemachineSplineDolly), typeof(CinemachineRotationComposer) },
            CameraPreset.side_scroller => new[] { typeof(CinemachinePositionComposer) },
            CameraPreset.@static => new[] { typeof(CinemachineHardLookAt) },
            _ => new[] { typeof(CinemachineFollow), typeof(CinemachineRotationComposer) },
        };
    }
}
