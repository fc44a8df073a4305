#nullable enable
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Unity's own Camera. It cannot track anything, so a target only turns it once.</summary>
    internal sealed class PlainRig : ICameraRig
    {
        private const float MinDistance = 1e-5f;

        private readonly Camera camera;

        public PlainRig(Camera camera) => this.camera = camera;

        public Component Component => camera;

        /// <summary>Where a new camera stands relative to what it follows, so that it is not inside it.</summary>
        public static Vector3 OffsetFor(CameraPreset preset) => preset switch
        {
            CameraPreset.top_down => new Vector3(0, 10, 0),
            CameraPreset.side_scroller => new Vector3(0, 0, -10),
            _ => new Vector3(0, 5, -10),
        };

        public void Follow(Transform? target, Transaction transaction) => LookAt(target, transaction);

        public void LookAt(Transform? target, Transaction transaction)
        {
            transaction.Note("A plain Camera keeps no target, and only turns once. To track an object, use Cinemachine or a script.");
            if (target == null)
                return;
            if ((target.position - camera.transform.position).magnitude < MinDistance)
                throw Refusals.Invalid($"The camera is at the position of '{Resolver.PathOf(target.gameObject)}', so it cannot turn to it. Move one of the two first.");
            transaction.Record(camera.transform);
            camera.transform.LookAt(target.position, Vector3.up);
        }

        public void SetPriority(int priority) => camera.depth = priority;

        public JObject SetLens(LensParameters lens, Transaction transaction)
        {
            if (lens.dutch is not (null or 0))
                throw Refusals.Invalid("Only a Cinemachine camera has dutch. Roll a plain Camera by the z of its rotation, with manage_gameobject.");

            lens.Check(camera.nearClipPlane, camera.farClipPlane, camera.orthographic);
            JObject values = Changes.Given(
                (nameof(camera.fieldOfView), lens.field_of_view), (nameof(camera.nearClipPlane), lens.near_clip_plane),
                (nameof(camera.farClipPlane), lens.far_clip_plane), (nameof(camera.orthographicSize), lens.orthographic_size));
            Properties.Write(camera, values, transaction);
            if (lens.orthographic_size != null && !camera.orthographic)
                transaction.Note("orthographic_size shows only if the Camera is orthographic. Set that with manage_components.");
            if (CameraRigs.Cinemachine?.DescribeBrainOn(camera.gameObject) != null)
                transaction.Note("This camera has a brain, which overwrites its lens with that of the live Cinemachine camera.");
            return Properties.Read(camera, new[] { nameof(camera.fieldOfView), nameof(camera.nearClipPlane), nameof(camera.farClipPlane), nameof(camera.orthographicSize) });
        }

        public JObject Describe()
        {
            JObject shown = CameraRigs.Identify(camera);
            (shown["depth"], shown["fieldOfView"]) = (Values.Show(camera.depth), Values.Show(camera.fieldOfView));
            shown["hasBrain"] = CameraRigs.Cinemachine?.DescribeBrainOn(camera.gameObject) != null;
            return shown;
        }
    }
}
