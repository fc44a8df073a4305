#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;
using UnityMcpNative;

namespace MCPForUnity.Editor.Helpers
{
    /// <summary>Finds objects in the open prefab, or else in the active scene. Unlike the built-in tools, it takes the first match.</summary>
    public static class GameObjectLookup
    {
        /// <param name="target">An id, a name, a path, a tag, a layer or a component's type.</param>
        /// <param name="searchMethod">by_id, by_name, by_path, by_tag, by_layer or by_component. Anything else tries an id, a name and a path.</param>
        /// <param name="includeInactive">Whether inactive objects can match.</param>
        public static GameObject? FindByTarget(JToken? target, string? searchMethod, bool includeInactive = false)
        {
            if (ParamCoercion.CoerceString(target) is not { Length: > 0 } term)
                return null;

            GameObject? First(Func<GameObject, bool> matches) => GetAllSceneObjects(includeInactive).FirstOrDefault(matches);
            GameObject? ById() => ObjectIds.Find(term) is GameObject found && (includeInactive || found.activeInHierarchy) ? found : null;
            GameObject? ByName() => First(each => each.name == term);
            GameObject? ByPath() => First(each => ("//" + GetGameObjectPath(each)).EndsWith("/" + term, StringComparison.Ordinal));
            return searchMethod switch
            {
                "by_id" => ById(),
                "by_name" => ByName(),
                "by_path" => ByPath(),
                "by_tag" => First(each => each.tag == term),
                "by_layer" => First(each => each.layer == (ParamCoercion.CoerceIntNullable(target) ?? LayerMask.NameToLayer(term))),
                "by_component" => FindComponentType(term) is { } type ? First(each => each.GetComponent(type) != null) : null,
                _ => ById() ?? ByName() ?? ByPath(),
            };
        }

        /// <summary>From Unity 6000.4 on, an id does not fit an <c>int</c>. Pass it to <see cref="FindByTarget"/> as text there.</summary>
        public static GameObject? FindById(int instanceId) => ObjectIds.Find(instanceId.ToString(CultureInfo.InvariantCulture)) as GameObject;

        public static IEnumerable<GameObject> GetAllSceneObjects(bool includeInactive)
        {
            PrefabStage? stage = PrefabStageUtility.GetCurrentPrefabStage();
            GameObject[] roots = stage != null ? new[] { stage.prefabContentsRoot } : SceneManager.GetActiveScene().GetRootGameObjects();
            var pending = new Stack<GameObject>(Enumerable.Reverse(roots));
            while (pending.TryPop(out GameObject? next))
            {
                if (!includeInactive && !next.activeInHierarchy)
                    continue;

                yield return next;
                for (int index = next.transform.childCount - 1; index >= 0; index--)
                    pending.Push(next.transform.GetChild(index).gameObject);
            }
        }

        /// <summary>Takes a full name, or a short one. Returns null if there is no such component.</summary>
        public static Type? FindComponentType(string typeName)
        {
            List<Type> types = TypeCache.GetTypesDerivedFrom<Component>().ToList();
            return types.Find(type => type.FullName == typeName) ?? types.Find(type => type.Name == typeName);
        }

        public static string GetGameObjectPath(GameObject? obj)
        {
            var names = new Stack<string>();
            for (Transform? at = obj == null ? null : obj.transform; at != null; at = at.parent)
                names.Push(at.name);
            return string.Join("/", names);
        }
    }
}
