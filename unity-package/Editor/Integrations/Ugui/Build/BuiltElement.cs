#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.UI;

namespace UnityMcpNative.Ugui
{
    /// <summary>A description, and the object that was found or made for it.</summary>
    internal sealed class BuiltElement
    {
        public BuiltElement(ElementDescription description, GameObject owner, bool isNew) => (Description, Owner, IsNew) = (description, owner, isNew);

        public ElementDescription Description { get; }
        public GameObject Owner { get; }
        public bool IsNew { get; }
        public string Path => Resolver.PathOf(Owner);

        /// <summary>What the written components hold afterwards, by their type's name.</summary>
        public JObject ReadBack { get; } = new JObject();

        public List<ListenerList> Events { get; } = new List<ListenerList>();

        /// <summary>The component that makes the element what it is, such as its Button.</summary>
        public Component Main => First<Selectable>() ?? First<ScrollRect>() ?? First<Graphic>() ?? First<Canvas>() ?? (Component)Owner.transform;

        public GameObject Container => ContainerOf(Owner);

        /// <summary>Gives the object that holds an element's children. For a scroll view, that is the content.</summary>
        public static GameObject ContainerOf(GameObject owner) => owner.GetComponents<ScrollRect>().FirstOrDefault() is { } view && view.content != null ? view.content.gameObject : owner;

        /// <summary>Gives a true null, where GetComponent in the Editor gives an object that only equals null.</summary>
        public T? First<T>() where T : Component => Owner.GetComponents<T>().FirstOrDefault();

        public RectTransform RequireShape() => Owner.transform as RectTransform ?? throw Lacks("RectTransform", "Place it with manage_gameobject");

        public static ToolException Lacks(string what, string remedy) => new ToolException("wrong_type", $"It has no {what}. {remedy}.");
    }
}
