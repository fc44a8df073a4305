#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityMcpNative.Playtests;

namespace UnityMcpNative.Ugui
{
    /// <summary>Sees to it that the loaded scenes have an EventSystem whose module suits the project's input handling.</summary>
    internal static class SceneEventSystem
    {
        private const string NewModule = "UnityEngine.InputSystem.UI.InputSystemUIInputModule";

        /// <summary>Says why no control would get input, or gives null.</summary>
        public static string? Problem
        {
            get
            {
                List<EventSystem> all = ScreenElement.InScenes<EventSystem>().ToList();
                if (all.Find(each => each.enabled && each.gameObject.activeInHierarchy) is not { } system)
                    return all.Count == 0 ? "the loaded scenes have no EventSystem" : $"the EventSystem of '{Resolver.PathOf(all[0].gameObject)}' is inactive or disabled";

                bool Works(BaseInputModule module) => module.enabled && (module is StandaloneInputModule ? !InputHandling.IsOnlyNew : module.GetType().FullName != NewModule || !InputHandling.IsOnlyOld);
                string needed = InputHandling.IsOnlyNew ? "the Input System package's InputSystemUIInputModule" : nameof(StandaloneInputModule);
                return system.gameObject.GetComponents<BaseInputModule>().Any(Works)
                    ? null
                    : $"'{Resolver.PathOf(system.gameObject)}' has no enabled input module that works with the project's Active Input Handling. Give it {needed}";
            }
        }

        /// <summary>An inactive one counts too, because the game may activate it.</summary>
        public static void AddIfMissing(GameObject beside, Transaction transaction)
        {
            if (ScreenElement.InScenes<EventSystem>().Any())
                return;

            var made = new GameObject(nameof(EventSystem));
            UnityEngine.SceneManagement.SceneManager.MoveGameObjectToScene(made, beside.scene);
            transaction.Created(made);
            ComponentEdits.Add<EventSystem>(made, transaction);

            // Before Unity 6, the menu adds StandaloneInputModule even where the old input is off, and that then throws in every frame.
            Type? module = InputHandling.IsOnlyOld ? null : TypeCache.GetTypesDerivedFrom<BaseInputModule>().FirstOrDefault(type => type.FullName == NewModule);
            module ??= InputHandling.IsOnlyNew ? null : typeof(StandaloneInputModule);
            if (module != null)
                ComponentEdits.Add(made, module, transaction);
            transaction.Note($"Added an EventSystem{(module == null ? "" : $" with {module.Name}")}.");
        }
    }
}
