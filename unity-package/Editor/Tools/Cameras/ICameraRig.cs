#nullable enable
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    internal enum CameraPreset { follow, top_down, third_person, freelook, dolly, side_scroller, @static, plain }

    /// <summary>One camera, which is either Unity's own or Cinemachine's. The caller has recorded <see cref="Component"/> before it changes anything.</summary>
    internal interface ICameraRig
    {
        Component Component { get; }

        /// <param name="target">Null clears the target.</param>
        void Follow(Transform? target, Transaction transaction);

        /// <param name="target">Null clears the target.</param>
        void LookAt(Transform? target, Transaction transaction);

        void SetPriority(int priority);

        /// <summary>Sets the values that were given, and returns the whole lens.</summary>
        JObject SetLens(LensParameters lens, Transaction transaction);

        JObject Describe();
    }

    /// <summary>What the camera actions need from Cinemachine. Its integration implements this.</summary>
    internal interface ICinemachine
    {
        /// <summary>Returns null if the object is not a Cinemachine camera.</summary>
        ICameraRig? RigOn(GameObject owner);

        /// <summary>Makes an empty object a camera, and sees to it that a brain shows it.</summary>
        ICameraRig Create(GameObject owner, CameraPreset preset, Transaction transaction);

        /// <summary>Returns null if the object has no brain.</summary>
        JObject? DescribeBrainOn(GameObject owner);
    }
}
