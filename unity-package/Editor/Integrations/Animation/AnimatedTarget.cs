#nullable enable
using System;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using UnityEngine;

namespace UnityMcpNative.Animations
{
    /// <summary>Names the GameObject that plays an animation.</summary>
    [ToolParameterGroup]
    internal sealed class AnimatedTarget
    {
        [ToolParameter("The id, path or name of the object that plays the animation. Curves and events are checked against it, and for that it may be a prefab's path.", Required = false)]
        public string? target { get; set; }

        [ToolParameter("How to read target.", Required = false)]
        public SearchMethod? search_method { get; set; }

        public GameObject Find() =>
            Resolver.GameObject(target ?? throw new ToolException("missing_argument", "Give target: the id, path or name of a GameObject."), search_method?.ToString());

        /// <summary>Finds an object that is only read, which may therefore be a prefab asset. Returns null if there is no target.</summary>
        public GameObject? FindToRead() =>
            target == null ? null : target.EndsWith(".prefab", StringComparison.OrdinalIgnoreCase) ? Resolver.Asset<GameObject>(target) : Find();

        public Animator FindAnimator() => (Animator)Resolver.Component(Find(), typeof(Animator).FullName);
    }
}
