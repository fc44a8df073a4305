using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using StandIn;

namespace UnityEngine
{
    [AttributeUsage(AttributeTargets.Class, AllowMultiple = true)]
    public sealed class RequireComponent : Attribute
    {
        public Type? m_Type0;
        public Type? m_Type1;
        public Type? m_Type2;

        public RequireComponent(Type requiredComponent) => m_Type0 = requiredComponent;

        public RequireComponent(Type requiredComponent, Type requiredComponent2) => (m_Type0, m_Type1) = (requiredComponent, requiredComponent2);
    }

    [AttributeUsage(AttributeTargets.Class, Inherited = false)]
    public sealed class DisallowMultipleComponent : Attribute { }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class ExecuteInEditMode : Attribute { }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class ExecuteAlways : Attribute { }

    public enum PrimitiveType
    {
        Sphere = 0,
        Capsule = 1,
        Cylinder = 2,
        Cube = 3,
        Plane = 4,
        Quad = 5,
    }

    public sealed partial class GameObject
    {
        // Unity knows these two things of its own types in native code: reflection shows neither.
        private static readonly Type[] OnlyOnce = { typeof(Transform), typeof(MeshFilter), typeof(Rigidbody), typeof(Light), typeof(Camera) };
        private static readonly Type[] Abstract = { typeof(Component), typeof(Behaviour), typeof(MonoBehaviour), typeof(Collider), typeof(Renderer) };

        public static GameObject CreatePrimitive(PrimitiveType type)
        {
            var made = new GameObject(type.ToString());
            Mesh mesh = BuiltInAssets.Find<Mesh>(type.ToString())!;
            made.AddComponent<MeshFilter>().sharedMesh = mesh;
            if (type == PrimitiveType.Cube)
                made.AddComponent<BoxCollider>();
            else if (type == PrimitiveType.Sphere)
                made.AddComponent<SphereCollider>();
            else if (type is PrimitiveType.Capsule or PrimitiveType.Cylinder)
                made.AddComponent<CapsuleCollider>().height = 2;
            else
                made.AddComponent<MeshCollider>().sharedMesh = mesh;
            made.AddComponent<MeshRenderer>().sharedMaterial = BuiltInAssets.Find<Material>("Default-Material");
            return made;
        }

        /// <summary>Logs the refusal if another component needs this one, and no other could take its place.</summary>
        internal bool MayRemove(Component component)
        {
            Component[] others = m_Component.Where(each => each && each != component).ToArray();
            Component? dependent = Array.Find(others, other => RequiredBy(other.GetType()).Any(needed => needed.IsInstanceOfType(component) && !others.Any(needed.IsInstanceOfType)));
            if (dependent is not null)
                Debug.LogError($"Can't remove {component.GetType().Name} because {dependent.GetType().Name} depends on it");
            return dependent is null;
        }

        private static IEnumerable<Type> RequiredBy(Type type) =>
            type.GetCustomAttributes<RequireComponent>(inherit: true).SelectMany(each => new[] { each.m_Type0, each.m_Type1, each.m_Type2 }).OfType<Type>();

        partial void BeforeAdding(Type componentType, ref bool isAllowed)
        {
            var due = new List<Type> { componentType };
            for (int index = 0; index < due.Count; index++)
                due.AddRange(RequiredBy(due[index]).Distinct().Where(needed => GetComponent(needed) is null && !due.Exists(needed.IsAssignableFrom)).ToList());

            string? refusal = due.Select(RefusalOf).FirstOrDefault(each => each != null);
            isAllowed = refusal is null;
            if (isAllowed)
                due.Skip(1).Reverse().ToList().ForEach(needed => Attach(needed));
            else
                Debug.Log(refusal);
        }

        private string? RefusalOf(Type type)
        {
            if (!typeof(Component).IsAssignableFrom(type))
                throw new ArgumentException("AddComponent requires a type derived from Component.");
            if (type.IsAbstract || Abstract.Contains(type))
                return $"Cannot add component of type '{type.Name}' because it is abstract.";
            if (type == typeof(RectTransform) && transform is not RectTransform)
                return null;

            for (Type? each = type; each != null; each = each.BaseType)
            {
                // Renderers of different types can share an object, as the MeshRenderer and the LineRenderer of AR Foundation's default plane do.
                if ((OnlyOnce.Contains(each) || each.BaseType == typeof(Renderer) || each.IsDefined(typeof(DisallowMultipleComponent), false)) && GetComponent(each) is not null)
                    return $"Can't add component '{type.Name}' to {name} because such a component is already added to the game object!";
            }

            return null;
        }
    }
}
