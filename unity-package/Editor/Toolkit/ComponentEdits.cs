#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using MCPForUnity.Editor.Helpers;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative
{
    /// <summary>Adds and removes components. When Unity refuses to do either, it only logs a line in the Console.</summary>
    internal static class ComponentEdits
    {
        public static Component Add(GameObject owner, string typeName, Transaction transaction) => Add(owner, Resolver.Type(typeName, typeof(Component)), transaction);

        public static T Add<T>(GameObject owner, Transaction transaction) where T : Component => (T)Add(owner, typeof(T), transaction);

        public static Component Add(GameObject owner, Type type, Transaction transaction)
        {
            if (type.IsAbstract || type.ContainsGenericParameters)
                throw new ToolException("cannot_add", $"{type.Name} is abstract or generic. Add a class that derives from it.");

            // A new child of a UI object already has a RectTransform, though a caller may not expect that.
            if (type == typeof(RectTransform) && owner.transform is RectTransform existing)
                return existing;

            Component[] before = owner.GetComponents<Component>();
            Component? added = null;
            string logged = Logged(() => added = Undo.AddComponent(owner, type));
            if (added == null)
                throw new ToolException("cannot_add", $"Unity did not add a {type.Name} to '{Resolver.PathOf(owner)}'.{logged} Change a component that is there, or remove it first.");

            // Unity has also added the components that the new one requires.
            foreach (Component component in owner.GetComponents<Component>().Where(each => each != null).Except(before))
            {
                transaction.Touch(component);
                EffectMaterials.GiveToNew(component, transaction);
            }

            return added;
        }

        public static void Remove(Component component, Transaction transaction)
        {
            string what = $"The {component.GetType().Name} of '{Resolver.PathOf(component.gameObject)}'";
            if (component is Transform)
                throw new ToolException("cannot_remove", $"{what} cannot be removed on its own. Delete the GameObject with manage_gameobject.");

            List<Component> others = component.gameObject.GetComponents<Component>().Where(each => each != null && each != component).ToList();
            bool IsLastOf(Type needed) => needed.IsInstanceOfType(component) && !others.Any(needed.IsInstanceOfType);
            if (others.Find(other => RequiredBy(other.GetType()).Any(IsLastOf)) is { } dependent)
                throw new ToolException("cannot_remove", $"{what} is required by its {dependent.GetType().Name}. Remove that first.");

            string logged = Logged(() => transaction.Destroy(component));
            if (component != null)
                throw new ToolException("cannot_remove", $"{what} was not removed.{logged}");
        }

        public static IEnumerable<Type> RequiredBy(Type type) =>
            type.GetCustomAttributes<RequireComponent>(inherit: true).SelectMany(each => new[] { each.m_Type0, each.m_Type1, each.m_Type2 }).OfType<Type>();

        /// <summary>Runs the action, and returns the first message that it logs, with a leading space.</summary>
        private static string Logged(Action action)
        {
            string? first = null;
            using (new LogListener((message, _) => first ??= $" Unity says: {Resolver.Shortened(message.Trim())}"))
                action();
            return first ?? "";
        }
    }
}
