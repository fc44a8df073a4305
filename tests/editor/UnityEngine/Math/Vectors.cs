using StandIn;

namespace UnityEngine
{
    public struct Vector2
    {
        public float x;
        public float y;

        public Vector2(float x, float y) => (this.x, this.y) = (x, y);

        public static Vector2 zero => default;
        public static Vector2 one => new Vector2(1, 1);

        public float magnitude => new Vector4(x, y, 0, 0).magnitude;
        public Vector2 normalized => this * Vector4.UnitScale(magnitude);

        public float this[int index] { get => index == 0 ? x : y; set => (x, y) = index == 0 ? (value, y) : (x, value); }

        public static Vector2 operator +(Vector2 a, Vector2 b) => new Vector2(a.x + b.x, a.y + b.y);
        public static Vector2 operator *(Vector2 a, float d) => new Vector2(a.x * d, a.y * d);
        public static Vector2 operator -(Vector2 a, Vector2 b) => a + (b * -1);
        public static implicit operator Vector2(Vector3 v) => new Vector2(v.x, v.y);

        public static Vector2 Lerp(Vector2 a, Vector2 b, float t) => a + ((b - a) * Mathf.Clamp01(t));
    }

    public struct Vector3
    {
        public float x;
        public float y;
        public float z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3 zero => default;
        public static Vector3 one => new Vector3(1, 1, 1);
        public static Vector3 up => new Vector3(0, 1, 0);
        public static Vector3 down => new Vector3(0, -1, 0);
        public static Vector3 right => new Vector3(1, 0, 0);
        public static Vector3 left => new Vector3(-1, 0, 0);
        public static Vector3 forward => new Vector3(0, 0, 1);
        public static Vector3 back => new Vector3(0, 0, -1);

        public float magnitude => new Vector4(x, y, z, 0).magnitude;
        public Vector3 normalized => this * Vector4.UnitScale(magnitude);

        public static float Dot(Vector3 lhs, Vector3 rhs) => (lhs.x * rhs.x) + (lhs.y * rhs.y) + (lhs.z * rhs.z);
        public static Vector3 Scale(Vector3 a, Vector3 b) => new Vector3(a.x * b.x, a.y * b.y, a.z * b.z);

        public static Vector3 Cross(Vector3 lhs, Vector3 rhs) =>
            new Vector3((lhs.y * rhs.z) - (lhs.z * rhs.y), (lhs.z * rhs.x) - (lhs.x * rhs.z), (lhs.x * rhs.y) - (lhs.y * rhs.x));

        public static Vector3 operator -(Vector3 a) => a * -1;
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => a + (b * -1);
        public static Vector3 operator *(Vector3 a, float d) => new Vector3(a.x * d, a.y * d, a.z * d);
    }

    public struct Vector4
    {
        public float x;
        public float y;
        public float z;
        public float w;

        public Vector4(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);

        public static Vector4 zero => default;
        public static Vector4 one => new Vector4(1, 1, 1, 1);

        public float magnitude => Mathf.Sqrt((x * x) + (y * y) + (z * z) + (w * w));
        public Vector4 normalized => this * UnitScale(magnitude);

        public static Vector4 operator *(Vector4 a, float d) => new Vector4(a.x * d, a.y * d, a.z * d, a.w * d);

        /// <summary>A vector too short to have a direction normalises to zero.</summary>
        internal static float UnitScale(float length) => length > 1e-5f ? 1 / length : 0;
    }

    public struct Vector3Int
    {
        [SerializedAs("x")] private int m_X;
        [SerializedAs("y")] private int m_Y;
        [SerializedAs("z")] private int m_Z;

        public Vector3Int(int x, int y, int z) => (m_X, m_Y, m_Z) = (x, y, z);

        public static Vector3Int zero => default;
        public static Vector3Int one => new Vector3Int(1, 1, 1);

        public int x { get => m_X; set => m_X = value; }
        public int y { get => m_Y; set => m_Y = value; }
        public int z { get => m_Z; set => m_Z = value; }
        public float magnitude => new Vector3(x, y, z).magnitude;
    }
}
