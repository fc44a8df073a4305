using System;
using UnityEngine;

namespace UnityEditor
{
    /// <summary>The stand-in has no presets and no default parent.</summary>
    public static partial class ObjectFactory
    {
        public static GameObject CreateGameObject(string name, params Type[] types)
        {
            var made = new GameObject(name);
            Array.ForEach(types, type => made.AddComponent(type));
            Undo.RegisterCreatedObjectUndo(made, $"Create {name}");
            return made;
        }
    }
}
