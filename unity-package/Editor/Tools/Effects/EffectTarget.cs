#nullable enable
using System;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Names the GameObject that holds an effect.</summary>
    [ToolParameterGroup]
    internal sealed class EffectTarget
    {
        [ToolParameter("The GameObject's id, path or name. particle_create and line_create_* make it if it is absent.")]
        public string target { get; set; } = "";

        [ToolParameter("How to read target.", Required = false)]
        public SearchMethod? search_method { get; set; }

        [ToolParameter("Which component, from 0, if the object has several of the type.", Required = false)]
        public int? component_index { get; set; }

        public GameObject FindOwner() => Resolver.GameObject(target, search_method?.ToString());

        public T Find<T>() where T : Component => On<T>(FindOwner());

        /// <summary>Changes the component as one undo step. The change returns the reply's data.</summary>
        public SuccessResponse Change<T>(Func<T, Transaction, JObject> change) where T : Component
        {
            T component = Find<T>();
            return Transaction.Run($"Change {typeof(T).Name}", transaction =>
            {
                transaction.Record(component);
                return new SuccessResponse($"Changed the {typeof(T).Name} of '{Resolver.PathOf(component.gameObject)}'.", change(component, transaction));
            });
        }

        /// <summary>A name or a path that matches nothing gives a new object. The upper part of such a path must exist.</summary>
        public (GameObject Owner, bool IsNew) FindOrMakeOwner(Transaction transaction)
        {
            bool isName = search_method is SearchMethod.by_name or SearchMethod.by_path || (search_method == null && !ObjectIds.IsWellFormed(target));
            if (!isName || Resolver.Find(target, search_method?.ToString()).Count > 0)
                return (FindOwner(), false);

            int slash = search_method == SearchMethod.by_name ? -1 : target.LastIndexOf('/');
            string name = target.Substring(slash + 1);
            if (string.IsNullOrWhiteSpace(name))
                throw Refusals.Invalid("target has no name for the new GameObject. Give one such as Sparks or Player/Sparks.");

            Transform? parent = GameObjectPlacement.ParentNamed(slash > 0 ? target.Substring(0, slash) : null);
            return (GameObjectPlacement.CreateEmpty(name, parent, transaction), true);
        }

        public (T Component, bool IsNew) FindOrAdd<T>(GameObject owner, Transaction transaction) where T : Component
        {
            bool isNew = owner.GetComponent<T>() == null;
            if (isNew)
                ComponentEdits.Add<T>(owner, transaction);
            T component = On<T>(owner);
            transaction.Record(component);
            return (component, isNew);
        }

        private T On<T>(GameObject owner) where T : Component => (T)Resolver.Component(owner, typeof(T).FullName, component_index);
    }
}
