using System.Collections.Generic;

namespace UnityEngine
{
    public partial class Transform
    {
        public Vector3 position
        {
            get => TransformPoint(Vector3.zero);
            set => localPosition = parent?.InverseTransformPoint(value) ?? value;
        }

        public Quaternion rotation
        {
            get
            {
                Quaternion world = Quaternion.identity;
                foreach (Transform each in SelfAndAncestors())
                    world = each.m_LocalRotation * world;
                return world;
            }

            set => localRotation = Quaternion.Inverse(parent?.rotation ?? Quaternion.identity) * value;
        }

        public Vector3 localEulerAngles { get => localRotation.eulerAngles; set => localRotation = Quaternion.Euler(value); }
        public Vector3 eulerAngles { get => rotation.eulerAngles; set => rotation = Quaternion.Euler(value); }
        public Vector3 right => rotation * Vector3.right;
        public Vector3 up => rotation * Vector3.up;
        public Vector3 forward => rotation * Vector3.forward;

        /// <summary>Leaves out the skew of a turned child under an unevenly scaled parent.</summary>
        public Vector3 lossyScale
        {
            get
            {
                Vector3 scale = Vector3.one;
                foreach (Transform each in SelfAndAncestors())
                    scale = Vector3.Scale(scale, each.LocalScaling);
                return scale;
            }
        }

        public Vector3 TransformPoint(Vector3 position)
        {
            foreach (Transform each in SelfAndAncestors())
                position = each.LocalPoint + (each.m_LocalRotation * Vector3.Scale(each.LocalScaling, position));
            return position;
        }

        public Vector3 InverseTransformPoint(Vector3 position)
        {
            foreach (Transform each in new Stack<Transform>(SelfAndAncestors()))
                position = Unscaled(Quaternion.Inverse(each.m_LocalRotation) * (position - each.LocalPoint), each.LocalScaling);
            return position;
        }

        public void LookAt(Vector3 worldPosition, Vector3 worldUp)
        {
            if ((worldPosition - position).magnitude > 1e-5f)
                rotation = Quaternion.LookRotation(worldPosition - position, worldUp);
        }

        private static Vector3 Unscaled(Vector3 value, Vector3 scale) =>
            new Vector3(scale.x == 0 ? 0 : value.x / scale.x, scale.y == 0 ? 0 : value.y / scale.y, scale.z == 0 ? 0 : value.z / scale.z);

        private IEnumerable<Transform> SelfAndAncestors()
        {
            for (Transform? each = Alive(this); each is not null; each = each.m_Father)
                yield return each;
        }

        partial void KeepWorldPose(Transform? newParent) => (m_LocalPosition, m_LocalRotation, m_LocalScale) = newParent is null
            ? (position, rotation, lossyScale)
            : (newParent.InverseTransformPoint(position), Quaternion.Inverse(newParent.rotation) * rotation, Unscaled(lossyScale, newParent.lossyScale));
    }
}
