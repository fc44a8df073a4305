#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.UI;
using UnityMcpNative.Playtests;

namespace UnityMcpNative.Ugui
{
    /// <summary>Finds or makes the object for each description. Values and listeners come last, so that they can refer to any element of the call.</summary>
    internal sealed class TreeBuilder
    {
        private const string CanvasName = "Canvas";

        private readonly ControlFactory factory;
        private readonly Transaction transaction;
        private GameObject? newCanvas;

        public TreeBuilder(ControlFactory factory, Transaction transaction) => (this.factory, this.transaction) = (factory, transaction);

        /// <summary>Each element comes before its children.</summary>
        public List<BuiltElement> Built { get; } = new List<BuiltElement>();

        /// <param name="parent">Null stands for the loaded scenes.</param>
        public void Build(List<ElementDescription> elements, GameObject? parent)
        {
            foreach (ElementDescription element in elements)
                Shape(element, () => FindAtTop(element, parent), () => element.Type == ElementType.canvas ? parent : ContainerIn(parent));
            foreach (BuiltElement element in Built)
                Naming(element.Description, () => Connect(element));

            // Unity lays out only what is active, so elements are hidden afterwards.
            LayOut();
            foreach (BuiltElement element in Built.Where(each => each.Description.IsActive == false))
                SetActive(element.Owner, false);
            Canvas.ForceUpdateCanvases();

            GameObject? needsInput = newCanvas ?? Built.Find(each => each.IsNew && each.Main is Canvas or Selectable or ScrollRect)?.Owner;
            if (needsInput != null && needsInput.scene != Hierarchy.PrefabRoot?.scene)
                SceneEventSystem.AddIfMissing(needsInput, transaction);
        }

        /// <summary>The shared code that refuses a value does not know which element it belongs to.</summary>
        private static void Naming(ElementDescription element, Action work)
        {
            try
            {
                work();
            }
            catch (ToolException refusal)
            {
                throw new ToolException(refusal.Code, $"Element '{Resolver.Shortened(element.Name)}': {refusal.Message}", refusal.Details);
            }
        }

        /// <summary>Lists the canvases that are not on another one. It does not walk the hierarchy, which is slow in a large scene.</summary>
        private static List<GameObject> CanvasesIn(GameObject? parent) => (parent == null ? ScreenElement.InScenes<Canvas>() : Resources.FindObjectsOfTypeAll<Canvas>())
            .Where(canvas => (parent == null || canvas.transform.IsChildOf(parent.transform)) && CanvasFrame.RootOf((RectTransform)canvas.transform) == canvas.transform)
            .Select(canvas => canvas.gameObject).Where(each => (each.hideFlags & HideFlags.HideInHierarchy) == 0).ToList();

        private static GameObject? Named(ElementDescription element, IEnumerable<GameObject> candidates)
        {
            List<GameObject> found = candidates.Where(each => each.name == element.Name).ToList();
            return found.Count <= 1 ? found.FirstOrDefault() : throw new ToolException(
                "ambiguous", $"{found.Count} objects have that name. Leave out type, and give the instanceID of one of data.candidates as the name.", new { candidates = found.Take(10).Select(Resolver.Summary).ToList() });
        }

        /// <summary>Without a type nothing is created, so that a misspelt name in an update is an error.</summary>
        private static GameObject FindExisting(ElementDescription element, GameObject? within)
        {
            try
            {
                return Resolver.GameObject(element.Name, within: within);
            }
            catch (ToolException missing) when (missing.Code == "not_found")
            {
                throw new ToolException("not_found", $"{missing.Message} To create it, give it a type.");
            }
        }

        private static GameObject? FindAtTop(ElementDescription element, GameObject? parent)
        {
            if (element.Type is not { } type)
                return FindExisting(element, parent != null && Resolver.Find(element.Name).Exists(each => each.transform.IsChildOf(parent.transform)) ? parent : null);

            // The description that built a UI prefab also fits that prefab when it is open.
            if (parent != null && parent.transform is RectTransform)
            {
                bool isRoot = parent == Hierarchy.PrefabRoot && parent.name == element.Name && ControlFactory.Is(parent, type);
                return Named(element, Hierarchy.Children(BuiltElement.ContainerOf(parent))) ?? (isRoot ? parent : null);
            }

            return Named(element, type == ElementType.canvas ? CanvasesIn(parent) : CanvasesIn(parent).SelectMany(Hierarchy.Children));
        }

        /// <summary>A canvas in world space, or a hidden one, is no place for a menu that names no parent.</summary>
        private GameObject ContainerIn(GameObject? parent)
        {
            if (parent != null && parent.transform is RectTransform)
                return BuiltElement.ContainerOf(parent);

            List<GameObject> usable = CanvasesIn(parent).FindAll(each => parent != null || (each.activeInHierarchy && each.GetComponent<Canvas>().renderMode != RenderMode.WorldSpace));
            return (usable.Count == 1 ? usable[0] : usable.Find(each => each.name == CanvasName)) ?? (newCanvas = factory.Create(ElementType.canvas, CanvasName, parent));
        }

        private void Shape(ElementDescription wanted, Func<GameObject?> find, Func<GameObject?> findParent)
        {
            Naming(wanted, () =>
            {
                GameObject? existing = find();
                if (existing != null && wanted.Type is { } type && !ControlFactory.Is(existing, type))
                    throw new ToolException("wrong_type", $"'{Resolver.PathOf(existing)}' exists, and is not of the type {type}. Give another name, or delete it with manage_gameobject first.");

                Built.Add(new BuiltElement(wanted, existing ?? factory.Create(wanted.Type!.Value, wanted.Name, findParent()), isNew: existing == null));
                Dress(Built[^1]);
            });

            BuiltElement parent = Built[^1];
            foreach (ElementDescription child in wanted.Children)
            {
                GameObject? Find() => Named(child, Hierarchy.Children(parent.Container)) ?? (child.Type == null ? FindExisting(child, parent.Owner) : null);
                Shape(child, Find, () => child.Type == ElementType.canvas ? parent.Container : ContainerIn(parent.Owner));
            }
        }

        private void Dress(BuiltElement element)
        {
            ElementDescription wanted = element.Description;
            if (wanted.IsActive == true)
                SetActive(element.Owner, true);

            Vector2? leastSize = Appearance.Apply(element, transaction);
            if (element.Main is not Canvas)
                Placement.Apply(element, leastSize, transaction);
            wanted.Layout?.Apply(element, transaction);
            foreach ((Type type, _) in wanted.Components)
            {
                if (element.Owner.GetComponent(type) == null)
                    ComponentEdits.Add(element.Owner, type, transaction);
            }
        }

        private void Connect(BuiltElement element)
        {
            ElementDescription wanted = element.Description;
            if (wanted.Properties != null)
                Write(element, element.Main, wanted.Properties);
            foreach ((Type type, JObject values) in wanted.Components)
                Write(element, Resolver.Component(element.Owner, type.FullName), values);

            // Unity sizes a canvas itself until its values have put it in world space.
            if (element.Main is Canvas)
                Placement.Apply(element, null, transaction);

            foreach ((string name, List<ListenerRequest> requests) in wanted.Events)
            {
                ListenerList listeners = ListenerList.Find(element.Owner, name);
                var kept = new List<int>();
                foreach (ListenerRequest request in requests)
                    kept.Add(listeners.Add(request, transaction, kept));
                element.Events.Add(listeners);
            }
        }

        private void Write(BuiltElement element, Component component, JObject values)
        {
            if (values.Count > 0)
                element.ReadBack.Merge(new JObject { [component.GetType().Name] = Properties.Write(component, values, transaction) });
        }

        /// <summary>Inner groups come first, because an outer one reads their sizes.</summary>
        private void LayOut()
        {
            Canvas.ForceUpdateCanvases();
            foreach (BuiltElement element in Enumerable.Reverse(Built).Where(each => each.Container.GetComponents<LayoutGroup>().Length > 0))
                LayoutRebuilder.ForceRebuildLayoutImmediate((RectTransform)element.Container.transform);
        }

        private void SetActive(GameObject owner, bool isActive)
        {
            transaction.Record(owner);
            owner.SetActive(isActive);
        }
    }
}
