#nullable enable
using MCPForUnity.Editor.Tools;

namespace UnityMcpNative.Tools
{
    [ToolParameterGroup]
    internal sealed class LensParameters
    {
        private const float MinSize = 0.0001f;

        [ToolParameter("The vertical field of view in degrees.", Required = false)]
        public float? field_of_view { get; set; }

        [ToolParameter("The nearest distance that is drawn.", Required = false)]
        public float? near_clip_plane { get; set; }

        [ToolParameter("The farthest distance that is drawn.", Required = false)]
        public float? far_clip_plane { get; set; }

        [ToolParameter("Half the height that an orthographic camera shows.", Required = false)]
        public float? orthographic_size { get; set; }

        [ToolParameter("The roll of a Cinemachine camera, in degrees.", Required = false)]
        public float? dutch { get; set; }

        public bool IsEmpty => (field_of_view ?? near_clip_plane ?? far_clip_plane ?? orthographic_size ?? dutch) is null;

        /// <summary>Checks the given values together with the camera's present ones. Only an orthographic camera can draw what is behind it.</summary>
        public void Check(float near, float far, bool isOrthographic)
        {
            Ranges.Require(nameof(field_of_view), field_of_view, 0.01f, 179);
            Ranges.Require(nameof(orthographic_size), orthographic_size, MinSize);
            Ranges.Require(nameof(dutch), dutch, -180, 180);
            Ranges.Require(nameof(near_clip_plane), isOrthographic ? null : near_clip_plane, MinSize);
            if ((near_clip_plane ?? far_clip_plane) != null && (near_clip_plane ?? near) >= (far_clip_plane ?? far))
                throw Refusals.Invalid("far_clip_plane must be greater than near_clip_plane.");
        }
    }
}
