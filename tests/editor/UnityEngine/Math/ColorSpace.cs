namespace UnityEngine
{
    public enum ColorSpace { Uninitialized = -1, Gamma, Linear }
}
