rate = 3
count = int(input("How many? "))
print("Items:", count)
print("To pay:", count * 7)
print("Tax:", rate * 11)
