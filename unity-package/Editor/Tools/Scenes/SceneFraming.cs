#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Points the Scene view at objects. Unity's own command would need them selected.</summary>
    internal static class SceneFraming
    {
        [ToolAction(typeof(ManageScene), "scene_view_frame")]
        public static SuccessResponse Frame([ToolParameter("What to frame, by default all.", Listed = false)] string? scene_view_target = null)
        {
            IEnumerable<GameObject> roots = scene_view_target == null ? Hierarchy.Roots() : new[] { Resolver.GameObject(scene_view_target) };
            SceneView view = RequireView();
            if (!view.Frame(BoundsOf(roots), instant: true))
                throw new ToolException("unity_refused", "Unity cannot frame objects whose bounds are infinite. Give a scene_view_target.");
            view.Repaint();
            return new SuccessResponse($"Framed {(scene_view_target == null ? Hierarchy.Place : $"'{Resolver.PathOf(roots.First())}'")}.", new { view.pivot, view.size });
        }

        public static SceneView RequireView() => SceneView.lastActiveSceneView is { } view && view != null
            ? view
            : throw new ToolException("no_scene_view", "No Scene view is open. Open one with the menu item Window/General/Scene.");

        public static Bounds BoundsOf(IEnumerable<GameObject> roots)
        {
            List<GameObject> objects = Hierarchy.Walk(roots).Select(node => node.Object).ToList();
            List<Bounds> boxes = objects.Where(each => each.activeInHierarchy).SelectMany(each => each.GetComponents<Renderer>())
                .Where(renderer => renderer.enabled).Select(renderer => renderer.bounds).ToList();
            if (boxes.Count == 0)
                boxes = objects.ConvertAll(each => new Bounds(each.transform.position, Vector3.one));
            if (boxes.Count == 0)
                throw new ToolException("not_found", $"There is nothing to frame in {Hierarchy.Place}.");

            Bounds all = boxes[0];
            foreach (Bounds box in boxes)
                all.Encapsulate(box);
            return all;
        }
    }
}
